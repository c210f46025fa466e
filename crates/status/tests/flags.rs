//! Sets of doubts.

use status::Flags;

status::statuses! {
    enum Status {
        Ok: value "nothing is in doubt",
        OneBand: value "one band is detected",
        Unconstrained: no_value "any column fits",
        PoorFit: value "no column fits well",
    }
}

#[test]
fn ok_is_no_doubt() {
    let flags = Flags::from(Status::Ok);
    assert_eq!(flags, Flags::default());
    assert_eq!((flags.status(), flags.bits()), (Status::Ok, 0));
    assert_eq!(flags.to_string(), "ok");
    assert!(flags.iter().next().is_none() && !flags.contains(Status::Ok));
}

#[test]
fn doubts_are_listed_once_from_the_gravest_down() {
    let mut flags = Flags::from_iter([Status::OneBand, Status::Ok, Status::OneBand]);
    flags.raise_if(true, Status::PoorFit);
    flags.raise_if(false, Status::Unconstrained);
    assert_eq!((flags.status(), flags.bits()), (Status::PoorFit, 0b101));
    assert_eq!(flags.to_string(), "poor_fit+one_band");
    assert!(flags.contains(Status::OneBand) && !flags.contains(Status::Unconstrained));
}

#[test]
fn a_milder_doubt_can_withhold_the_value() {
    let poor = Flags::from(Status::PoorFit);
    let both = poor | Status::Unconstrained.into();
    assert!(poor.has_value() && both.status().has_value() && !both.has_value());
}
