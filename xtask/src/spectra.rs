//! Folders of simulated X-ray spectra, as `agnometer fit` takes them.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use ogip::Response;
use xray_fit::simulate::{self, Simulator};
use xray_model::Spectrum;

/// A response, with the files that hold it.
pub(crate) struct Detector {
    rmf: PathBuf,
    arf: Option<PathBuf>,
    pub(crate) response: Response,
}

impl Detector {
    pub(crate) fn open(rmf: &Path, arf: Option<&Path>) -> Result<Self> {
        Ok(Self {
            response: Response::open(rmf, arf)?,
            rmf: rmf.canonicalize()?,
            arf: arf.map(Path::canonicalize).transpose()?,
        })
    }

    /// Swift's XRT and BAT: the real responses in `data`, or else simulated ones put in `folder`.
    pub(crate) fn swift(data: Option<&Path>, folder: &Path) -> Result<[Self; 2]> {
        let [rmf, arf, rsp] = match data {
            Some(data) => [
                "spectra/swift_xrt/swxpc0to12s6_20130101v014.rmf.gz",
                "spectra/swift_xrt/target_sr.arf",
                "responses/swiftbat_survey_full_157m.rsp",
            ]
            .map(|name| data.join("xray").join(name)),
            None => {
                fs::create_dir_all(folder)?;
                let [rmf, arf, rsp] =
                    ["ccd.rmf", "ccd.arf", "bat.rsp"].map(|name| folder.join(name));
                let (matrix, area) = simulate::ccd();
                matrix.write(&rmf)?;
                area.write(&arf)?;
                simulate::bat().write(&rsp)?;
                [rmf, arf, rsp]
            }
        };
        Ok([Self::open(&rmf, Some(&arf))?, Self::open(&rsp, None)?])
    }

    fn write(&self, mut spectrum: ogip::Spectrum, path: &Path) -> Result<()> {
        (spectrum.matrix_file, spectrum.area_file) = (Some(self.rmf.clone()), self.arf.clone());
        spectrum.first_channel = self.response.matrix().first_channel;
        Ok(spectrum.write(path)?)
    }
}

/// Writes `count` sources, each passed through `adjust`, and returns the table that lists them
/// with their true columns and fluxes. Every second one also has a spectrum from `hard`, if that is given.
pub(crate) fn simulate_batch(
    folder: &Path,
    count: usize,
    soft: &Detector,
    hard: Option<&Detector>,
    adjust: fn(Spectrum) -> Spectrum,
) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let mut table = "spectrum,spectrum_2,redshift,nh_gal,true_nh,true_flux_0p5_2,true_flux_2_10,true_flux_2_10_intrinsic\n".to_owned();
    for number in 0..count {
        let mut simulator = Simulator::new(number as u64);
        let source = adjust(simulator.source());
        let [name, background_name, hard_name] =
            ["pi", "bkg", "pha"].map(|end| format!("{number}.{end}"));
        let [mut spectrum, background] = simulator.exposure(&source, &soft.response);
        soft.write(background, &folder.join(&background_name))?;
        spectrum.background_file = Some(background_name.into());
        soft.write(spectrum, &folder.join(&name))?;
        let hard = hard.filter(|_| number % 2 == 1);
        if let Some(hard) = hard {
            hard.write(
                simulator.survey(&source, &hard.response),
                &folder.join(&hard_name),
            )?;
        }
        let hard_name = hard.map_or("", |_| &hard_name);
        let bare = Spectrum {
            norm: source.norm,
            redshift: source.redshift,
            ..Spectrum::power_law(source.photon_index)
        };
        writeln!(
            table,
            "{name},{hard_name},{},{:e},{:e},{:e},{:e},{:e}",
            source.redshift,
            source.nh_gal,
            source.nh,
            source.energy_flux(0.5, 2.0),
            source.energy_flux(2.0, 10.0),
            bare.energy_flux(2.0, 10.0)
        )?;
    }
    let path = folder.join("spectra.csv");
    fs::write(&path, table)?;
    Ok(path)
}
