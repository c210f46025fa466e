//! The works that a methods paragraph can name.

/// Each work as the text names it, and where it was published.
pub(crate) const WORKS: &[(&str, &str)] = &[
    ("Anders & Grevesse 1989", "Geochim. Cosmochim. Acta 53, 197"),
    ("Asmus et al. 2015", "MNRAS 454, 766"),
    ("Assef et al. 2010", "ApJ 713, 970"),
    ("Bałucińska-Church & McCammon 1992", "ApJ 400, 699"),
    ("Cash 1979", "ApJ 228, 939"),
    ("Chen et al. 2025", "ApJ 988, 204"),
    ("Fitzpatrick 1999", "PASP 111, 63"),
    ("HI4PI Collaboration 2016", "A&A 594, A116"),
    ("Haardt & Madau 2012", "ApJ 746, 125"),
    ("Inoue et al. 2014", "MNRAS 442, 1805"),
    (
        "Jalan et al. 2023",
        "MNRAS Letters, doi:10.1093/mnrasl/slad014",
    ),
    ("Koss et al. 2016", "ApJ 825, 85"),
    ("Morrison & McCammon 1983", "ApJ 270, 119"),
    ("Nemmen & Brotherton 2010", "arXiv:1006.3789"),
    ("Pfeifle et al. 2022", "ApJS 261, 3"),
    ("Ricci et al. 2017", "ApJS 233, 17"),
    ("Schlafly & Finkbeiner 2011", "ApJ 737, 103"),
    ("Schlegel et al. 1998", "ApJ 500, 525"),
    ("Silver et al. 2023", "A&A 675, A65"),
    ("Steffen et al. 2006", "AJ 131, 2826"),
    ("Stern 2015", "ApJ 807, 129"),
    ("Sutherland & Saunders 1992", "MNRAS 259, 413"),
    ("Vanden Berk et al. 2001", "AJ 122, 549"),
    ("Verner et al. 1996", "ApJ 465, 487"),
    ("Wilms et al. 2000", "ApJ 542, 914"),
    ("Yuan et al. 2013", "MNRAS 430, 2188"),
];
