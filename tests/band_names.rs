//! Bands under the names that papers and other tools give them.

use crate::support::{Scratch, assert_close, assert_says};

/// `log_lbol` of a table of one row, and the summary.
fn lbol(names: &str, cells: &str, options: &str) -> (Vec<f64>, String) {
    let scratch = Scratch::with("in.csv", format!("{names}\n{cells}\n"));
    let printed = scratch.run(&format!(
        "lbol in.csv --method posterior -o out.fits {options}"
    ));
    (scratch.table("out.fits").numbers("log_lbol"), printed)
}

/// Checks that a row gives the same under `theirs`, with `options`, as under our names.
#[track_caller]
fn reads_as(theirs: &str, options: &str, ours: &str, cells: &str) -> String {
    let (found, printed) = lbol(theirs, cells, options);
    assert_close(&found, &lbol(ours, cells, "").0, 1e-6);
    printed
}

#[test]
fn a_table_from_a_paper_needs_one_flag() {
    let theirs = "ebv,redshift,z,z_err,Y,Y_err,J,J_err,H,H_err,K,K_err,W1,W1_err,W2,W2_err";
    let ours = "ebv,redshift,sdss_z_ab,sdss_z_err,ukidss_y_ab,ukidss_y_err,ukidss_j_ab,ukidss_j_err,\
                ukidss_h_ab,ukidss_h_err,ukidss_k_ab,ukidss_k_err,wise_w1_ab,wise_w1_err,wise_w2_ab,wise_w2_err";
    let start = "0.05,6.3,20.3,0.03,19.9,0.03,19.6,0.02,19.5,0.02,19.1,0.02";
    let cells = format!("{start},19.2,0.03,19,0.03");
    let printed = reads_as(theirs, "--photometry ab", ours, &cells);
    assert_says(&printed, "z = sdss_z_ab, Y = ukidss_y_ab");
    let mixed = ours.replace("w1_ab", "w1_vega").replace("w2_ab", "w2_vega");
    let wise_vega = format!("{start},16.5,0.03,15.7,0.03");
    reads_as(theirs, "--photometry wise-vega", &mixed, &wise_vega);

    let scratch = Scratch::with("in.csv", format!("{theirs}\n{cells}\n"));
    scratch.refuse(
        "lbol in.csv",
        &["z, Y, J, H, K, W1, W2 look like bands", "--photometry ab"],
    );
    scratch.refuse(
        "lbol in.csv --photometry vga",
        &["--photometry", "did you mean `vega`"],
    );
    let pipeline = "[[steps]]\ncommand = \"select\"\ninput = \"in.csv\"\nphotometry = \"ab\"\nwhere = \"wise_w1_ab < 20\"\n\
                    [[steps]]\ncommand = \"lbol\"\noutput = \"out.csv\"\n";
    scratch.write("run.toml", pipeline).run("run run.toml");
    assert!(scratch.table("out.csv").numbers("log_lbol")[0] > 46.0);
}

#[test]
fn vega_leaves_ugriz_in_ab_and_a_second_z_is_the_redshift() {
    reads_as(
        "ebv,z,NUV,gmag,e_gmag,rmag,i,zmag,J,dJ,Ks,W1mag,errW1",
        "--photometry vega",
        "ebv,z,galex_nuv_ab,sdss_g_ab,sdss_g_err,sdss_r_ab,sdss_i_ab,sdss_z_ab,2mass_j_vega,2mass_j_err,\
         2mass_ks_vega,wise_w1_vega,wise_w1_err",
        "0,0.6,18.4,17.6,0.2,17.5,17.3,17.3,16.4,0.1,15.1,13.5,0.2",
    );
}

#[test]
fn a_name_or_a_unit_that_states_the_system_needs_no_flag() {
    let ours = "ebv,redshift,acs_f814w_ab,nircam_f150w_ab,nircam_f150w_err,nircam_f277w_ab,nircam_f444w_ab";
    let cells = "0.01,5.04,28.3,28.1,0.2,27.2,25.1";
    for (theirs, options) in [
        ("F814W_ab,F150W_ab,F150W_err,F277W_ab,F444W_ab", ""),
        ("m814 [AB],m150 [AB],e150,m277 [AB],m444 [AB]", ""),
        (
            "F814W,F150W,eF150W,MAG_AUTO_F277W,jwst_f444w",
            "--photometry ab",
        ),
        (
            "acs_f814w_mag,nircam_f150w,nircam_f150w_err,F277W,F444W",
            "--photometry AB",
        ),
    ] {
        reads_as(&format!("ebv,redshift,{theirs}"), options, ours, cells);
    }
    let ours = ours.replace("_ab", "_njy");
    let theirs = "ebv,redshift,f_f814w,f_f150w,e_f150w,f_f277w,f_f444w";
    for unit in ["njy", "1e-32erg/s/cm2/Hz"] {
        reads_as(
            theirs,
            &format!("--photometry {unit}"),
            &ours,
            "0.01,5.04,20,25,5,50,300",
        );
    }
}

#[test]
fn a_band_measured_twice_keeps_its_own_error() {
    let scratch = Scratch::with(
        "in.csv",
        "Ks_tot,eKs_tot,Ks,eKs,gp,rp,erp\n125,2,90,1,6,13,1\n",
    );
    let printed = scratch.run("inspect in.csv --photometry ujy");
    assert_says(&printed, " Ks, error from eKs:");
    assert_says(&printed, "rp = sdss_r_ujy");
}

#[test]
fn the_inputs_of_cigale_and_agnfitter_are_dereddened_millijanskys() {
    let ours = "id,redshift,galex_nuv_mjy,galex_nuv_err,sdss_r_mjy,sdss_r_err,2mass_j_mjy,2mass_j_err,wise_w3_mjy,wise_w3_err";
    let cells = "J122906.69+020308.5,1,0.05,0.01,0.1,0.01,0.12,0.01,6,-99";
    let expected = lbol(ours, cells, "--ebv 0").0;
    let with_errors = |names: [&str; 4]| names.map(|name| format!("{name},{name}_err")).join(",");
    for names in [
        ["NUV", "r_prime", "J_2mass", "WISE3"],
        ["galex.NUV", "sdss.rp", "2mass.J", "wise.W3"],
    ] {
        let (found, printed) = lbol(&format!("id,redshift,{}", with_errors(names)), cells, "");
        assert_close(&found, &expected, 1e-6);
        assert_says(&printed, "cigale: ");
    }
    let names = "ID,z,NUV_1,eNUV_1,r_1,er_1,J_1,eJ_1,W3_1,eW3_1,r_w1";
    assert_close(
        &lbol(names, &format!("{cells},0.6166"), "").0,
        &expected,
        1e-6,
    );
}

#[test]
fn ucds_name_the_redshift_and_the_near_infrared() {
    let fields = [
        ("a", "src.redshift"),
        ("b", "phot.mag;em.IR.J"),
        ("c", "phot.mag;em.IR.K"),
        ("d", "stat.error;src.redshift"),
    ];
    let fields: String = fields
        .map(|(name, ucd)| format!("<FIELD name='col_{name}' datatype='double' ucd='{ucd}'/>"))
        .concat();
    let table = format!(
        "<VOTABLE><RESOURCE><TABLE>{fields}<DATA><TABLEDATA><TR><TD>1</TD><TD>17</TD><TD>16</TD><TD>0.1</TD></TR>\
         </TABLEDATA></DATA></TABLE></RESOURCE></VOTABLE>"
    );
    let printed = Scratch::with("in.vot", table).run("inspect in.vot --photometry vega");
    assert_says(&printed, "col_b = 2mass_j_vega, col_c = 2mass_ks_vega");
    assert_says(&printed, "col_a, error from col_d");
}
