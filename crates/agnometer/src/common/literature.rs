//! The works that a methods paragraph can cite.

use report::Work;

/// Initials that could not be confirmed are left out.
#[rustfmt::skip]
pub(crate) const WORKS: &[Work] = &[
    Work::new("Anders, E. and Grevesse, N.", 1989, "Geochim. Cosmochim. Acta 53, 197"),
    Work::new("Asmus, D. and Gandhi, P. and Hönig, S. F. and others", 2015, "MNRAS 454, 766"),
    Work::new("Assef, R. and others", 2010, "ApJ 713, 970"),
    Work::new("Baloković, M. and Brightman, M. and Harrison, F. A. and others", 2018, "ApJ 854, 42"),
    Work::new("Bałucińska-Church and McCammon, D.", 1992, "ApJ 400, 699"),
    Work::new("Cash, W.", 1979, "ApJ 228, 939"),
    Work::new("Chen and others", 2025, "ApJ 988, 204"),
    Work::new("Conroy, C. and Gunn, J. E. and White, M.", 2009, "ApJ 699, 486"),
    Work::new("Fitzpatrick, E. L.", 1999, "PASP 111, 63"),
    Work::new("Gehrels, N.", 1986, "ApJ 303, 336"),
    Work::new("{HI4PI Collaboration}", 2016, "A&A 594, A116"),
    Work::new("Haardt, F. and Madau, P.", 2012, "ApJ 746, 125"),
    Work::new("Inoue, A. K. and Shimizu, I. and Iwata, I. and Tanaka, M.", 2014, "MNRAS 442, 1805"),
    Work::new("Jalan and others", 2023, "MNRAS Letters, doi:10.1093/mnrasl/slad014"),
    Work::new("Koss, M. J. and Assef, R. and Baloković, M. and others", 2016, "ApJ 825, 85"),
    Work::new("Krawczyk, C. M. and others", 2013, "ApJS 206, 4"),
    Work::new("Morrison, R. and McCammon, D.", 1983, "ApJ 270, 119"),
    Work::new("Nemmen, R. S. and Brotherton, M. S.", 2010, "arXiv:1006.3789"),
    Work::new("Pfeifle, R. W. and Ricci, C. and Boorman, P. G. and others", 2022, "ApJS 261, 3"),
    Work::new("Ricci, C. and Trakhtenbrot, B. and Koss, M. J. and others", 2017, "ApJS 233, 17"),
    Work::new("Richards, G. T. and Lacy, M. and Storrie-Lombardi, L. J. and others", 2006, "ApJS 166, 470"),
    Work::new("Runnoe, J. C. and Brotherton, M. S. and Shang, Z.", 2012, "MNRAS 422, 478"),
    Work::new("Schlafly, E. F. and Finkbeiner, D. P.", 2011, "ApJ 737, 103"),
    Work::new("Schlegel, D. J. and Finkbeiner, D. P. and Davis, M.", 1998, "ApJ 500, 525"),
    Work::new("Silver and others", 2023, "A&A 675, A65"),
    Work::new("Steffen and others", 2006, "AJ 131, 2826"),
    Work::new("Stern, D.", 2015, "ApJ 807, 129"),
    Work::new("Sutherland and Saunders", 1992, "MNRAS 259, 413"),
    Work::new("Temple, M. J. and Hewett, P. C. and Banerji, M.", 2021, "MNRAS 508, 737"),
    Work::new("Ueda, Y. and Akiyama, M. and Hasinger, G. and others", 2014, "ApJ 786, 104"),
    Work::new("Vanden Berk, D. E. and others", 2001, "AJ 122, 549"),
    Work::new("Verner, D. A. and Ferland, G. J. and Korista, K. T. and Yakovlev, D. G.", 1996, "ApJ 465, 487"),
    Work::new("Wilms, J. and Allen, A. and McCray, R.", 2000, "ApJ 542, 914"),
    Work::new("Wu, Q. and Shen, Y.", 2022, "ApJS 263, 42"),
    Work::new("Yuan, H. B. and Liu, X. W. and Xiang, M. S.", 2013, "MNRAS 430, 2188"),
];
