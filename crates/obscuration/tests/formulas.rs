use obscuration::{
    Limit, Status,
    formulas::{asmus, pfeifle, pfeifle_absolute, spectral_curvature},
};

#[test]
fn each_formula_is_marked_outside_its_range() {
    // 100 mJy at 12 µm is nu F_nu = 2.498e-11 erg/s/cm^2, so x = -1.398 for a flux of 1e-12.
    assert!((pfeifle(100.0, 1e-12).log_nh - 24.101).abs() < 1e-3);
    assert_eq!(
        (pfeifle(100.0, 1e-12).status(), asmus(100.0, 1e-12).status()),
        (Status::Ok, Status::Ok)
    );
    assert_eq!(asmus(100.0, 5e-11).status(), Status::OutsideValidRange);
    assert!(asmus(100.0, 5e-11).log_nh_lo.is_nan());
    assert_eq!(asmus(f64::NAN, 1e-12).status(), Status::TooFewMeasurements);
}

#[test]
fn an_x_ray_bright_source_is_unobscured() {
    let bright = pfeifle(100.0, 1e-10);
    assert_eq!(
        (bright.log_nh, bright.limit, bright.status()),
        (20.0, Limit::Upper, Status::OutsideValidRange)
    );
    assert!(pfeifle_absolute(100.0, 1e-10) > 24.0);
}

#[test]
fn curvature_needs_a_positive_total() {
    assert!((spectral_curvature([4.0, 2.0, 3.0, 1.0]) + 0.679).abs() < 1e-12);
    assert!(spectral_curvature([1.0, -2.0, 0.0, 0.0]).is_nan());
}
