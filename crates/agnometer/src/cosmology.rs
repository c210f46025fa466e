//! The options that set the cosmology.

use quantities::Cosmology;
use serde::{Deserialize, Serialize};

use crate::Mistake;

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

impl Default for CosmologyOptions {
    fn default() -> Self {
        crate::values::flag_defaults()
    }
}

impl CosmologyOptions {
    pub(crate) fn check(&self) -> Result<Cosmology, Mistake> {
        Cosmology::new(self.h0, Cosmology::default().omega_m())
            .map_err(|cause| Mistake::new("h0", cause))?;
        Cosmology::new(self.h0, self.omega_m).map_err(|cause| Mistake::new("omega_m", cause))
    }
}
