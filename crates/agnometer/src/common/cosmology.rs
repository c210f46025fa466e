//! The options that set the cosmology.

use pipeline::{Blame, Mistake};
use quantities::Cosmology;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub(crate) struct CosmologyOptions {
    /// The Hubble constant in km/s/Mpc
    #[arg(long, default_value_t = Cosmology::default().h0())]
    h0: f64,
    /// The matter density of the flat cosmology
    #[arg(long, default_value_t = Cosmology::default().omega_m())]
    omega_m: f64,
}

pipeline::default_from_flags!(CosmologyOptions);

impl CosmologyOptions {
    pub(crate) fn check(&self) -> Result<Cosmology, Mistake> {
        Cosmology::new(self.h0, Cosmology::default().omega_m()).in_option("h0")?;
        Cosmology::new(self.h0, self.omega_m).in_option("omega_m")
    }
}
