use approx::assert_relative_eq;

use super::*;

fn conversion(text: &str, kind: Kind) -> Conversion {
    text.parse::<Unit>()
        .and_then(|unit| unit.conversion(kind))
        .unwrap()
}

#[test]
fn archives_spellings_have_their_sizes() {
    let cases = [
        (
            Kind::EnergyFlux,
            1.0,
            "mW/m2|erg/s/cm^2|cm-2 erg s-1|erg / (cm2 s)|erg.s**-1.cm**-2",
        ),
        (
            Kind::EnergyFlux,
            1.0,
            "ergs/cm**2/sec|erg/cm^2 s|erg s⁻¹ cm⁻²|erg/s cm-2|ERG/CM2/S",
        ),
        (
            Kind::EnergyFlux,
            1e-12,
            "10-12mW/m2|10^-12erg/s/cm2|10**(-12) erg/s/cm2|1E-15 W/m2",
        ),
        (
            Kind::EnergyFlux,
            1e-14,
            "1e-14 erg/s/cm2|10^{-14} erg s^{-1} cm^{-2}|1x10-17W.m-2",
        ),
        (Kind::FluxDensity, 1e-3, "mJy|mjy|millijansky|10-3Jy"),
        (Kind::FluxDensity, 1e-6, "uJy|µJy|microJy|muJy"),
        (Kind::FluxDensity, 1e6, "MJy"),
        (Kind::FluxDensity, 1e26, "Hz-1 m-2 W|W/m2/Hz"),
        (
            Kind::FluxDensity,
            3.630_780_547_7e-6,
            "nanomaggies|nMgy|nmgy|nanomaggy",
        ),
        (Kind::Angle, 1.0, "deg|DEGREES|[deg]"),
        (Kind::Angle, 15.0, "h|hours|hourangle"),
        (Kind::Angle, 57.295_779_513, "rad|radians"),
        (Kind::Angle, 1.0 / 3600.0, "arcsec|\"|1000mas"),
        (
            Kind::ColumnDensity,
            1e22,
            "10+22cm-2|10^22 atoms/cm^2|1e22/cm2|10**26 m**-2",
        ),
        (Kind::CountRate, 1.0, "ct/s|count/s|counts s-1|s-1|1/s|/s"),
        (Kind::CountRate, 1e-3, "ct/ks|mct/s"),
        (Kind::Wavelength, 1.0, "0.1nm|Angstrom|AA"),
        (
            Kind::EnergyFlux,
            1e-12,
            "fW/m2|1000aW.m-2|0.1aW/cm2|perg/s/cm2",
        ),
        (Kind::FluxDensity, 1e2, "yW/m2/Hz|hJy|10daJy|1000dJy"),
        (
            Kind::Distance,
            1.0,
            "Mpc|MPC|1000kpc|10+6pc|3.08567758149e24cm",
        ),
        (Kind::Number, 0.01, "%|10-2"),
        (Kind::Luminosity, 1.0, "10-7W|erg s-1"),
    ];
    for (kind, size, spellings) in cases {
        for text in spellings.split('|') {
            let value = conversion(text, kind).value(1.0);
            assert!((value / size - 1.0).abs() < 1e-10, "{text} is {value}");
        }
    }
    assert_eq!(conversion("mW/m2", Kind::EnergyFlux), Conversion::IDENTITY);
}

#[test]
fn logarithms_are_undone() {
    for text in [
        "[cm-2]",
        "log(cm**-2)",
        "dex(1/cm2)",
        "log10(cm-2)",
        "log[cm-2]",
        "log cm-2",
    ] {
        let to_linear = conversion(text, Kind::ColumnDensity);
        assert_relative_eq!(to_linear.value(22.0), 1e22, max_relative = 1e-12);
        assert_relative_eq!(
            to_linear.error(22.0, 0.01),
            2.302_585e20,
            max_relative = 1e-6
        );
    }
    assert_eq!(
        conversion("[10-7W]", Kind::Luminosity).log_value(44.5),
        44.5
    );
    assert_eq!(conversion("[W]", Kind::Luminosity).log_value(37.5), 44.5);
    assert_relative_eq!(
        conversion("ln(Jy)", Kind::FluxDensity).value(2f64.ln()),
        2.0,
        epsilon = 1e-12
    );
}

#[test]
fn magnitudes_name_their_system() {
    use MagnitudeSystem::*;
    for (text, system) in [
        ("mag", Unstated),
        ("mag(AB)", Ab),
        ("ABmag", Ab),
        ("Vega", Vega),
        ("mag (Vega)", Vega),
    ] {
        assert_eq!(text.parse::<Unit>().unwrap().magnitude(), Some(system));
    }
}

#[test]
fn magnitudes_take_prefixes_and_factors() {
    for text in ["mmag", "10-3mag", "0.001 mag", "millimag", "mmag(AB)"] {
        let size = text.parse::<Unit>().unwrap().magnitudes().unwrap();
        assert_relative_eq!(size, 1e-3, max_relative = 1e-12);
    }
}

#[test]
fn doubtful_units_are_refused() {
    let deep = "(".repeat(100_000);
    for text in [
        "MJY", "Jy/beam", "xmag2", "10^-12er", "cm^", "(cm", "cm)", "cm^0.5", "0 Jy", &deep,
    ] {
        assert!(text.parse::<Unit>().is_err(), "{text}");
    }
    for text in ["mag", "erg/s", "ph/cm2/s", "", "mJy"] {
        assert!(
            text.parse::<Unit>()
                .unwrap()
                .conversion(Kind::EnergyFlux)
                .is_err(),
            "{text}"
        );
    }
    for text in ["", "---", "[-]", "dex"] {
        assert!(text.parse::<Unit>().unwrap().is_dimensionless(), "{text}");
    }
}
