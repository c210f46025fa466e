//! Text as LaTeX, in plain ASCII and with no package but natbib.

use crate::text::Face;
use crate::{Text, Work};

impl Text {
    /// The text as LaTeX. Where it names one of `works`, it cites that.
    pub fn to_latex(&self, works: &[Work]) -> String {
        let runs = self.0.iter().map(|run| {
            let math = || run.text.chars().map(in_math).collect::<String>();
            match run.face {
                Face::Plain => with_citations(escape(&run.text), works),
                Face::Italic => format!("${}$", math()),
                Face::Subscript => format!("$_{{\\mathrm{{{}}}}}$", math()),
                Face::Superscript => format!("$^{{\\mathrm{{{}}}}}$", math()),
            }
        });
        // Neighbouring pieces of mathematics become one. A dollar of the text's own is a command.
        runs.collect::<String>().replace("$$", "")
    }
}

fn with_citations(mut latex: String, works: &[Work]) -> String {
    for work in works {
        for (spelling, command) in work.spellings() {
            latex = latex.replace(
                &escape(&spelling),
                &format!("\\{command}{{{}}}", work.key()),
            );
        }
    }
    latex
}

/// The command for a character that only mathematics has.
fn symbol(letter: char) -> Option<&'static str> {
    Some(match letter {
        '−' => "-",
        '<' => "<",
        '>' => ">",
        '|' => "|",
        '×' => "{\\times}",
        '≥' => "{\\geq}",
        '≤' => "{\\leq}",
        '±' => "{\\pm}",
        '⊙' => "{\\odot}",
        '°' => "{}^{\\circ}",
        'µ' | 'μ' => "{\\mu}",
        'α' => "{\\alpha}",
        'β' => "{\\beta}",
        'ν' => "{\\nu}",
        'σ' => "{\\sigma}",
        'χ' => "{\\chi}",
        'Γ' => "{\\Gamma}",
        'Ω' => "{\\Omega}",
        _ => return None,
    })
}

fn in_math(letter: char) -> String {
    match symbol(letter) {
        Some(command) => command.to_owned(),
        None if letter.is_ascii_alphanumeric() => letter.to_string(),
        None => format!("\\mbox{{{}}}", escape(&letter.to_string())),
    }
}

/// Letters that bear an accent, under the accent's command.
const ACCENTS: [(char, &str, &str); 5] = [
    ('\'', "áéíóúýćńśźÁÉÍÓÚ", "aeiouycnszAEIOU"),
    ('`', "àèìòù", "aeiou"),
    ('^', "âêîôû", "aeiou"),
    ('"', "äëïöüÄÖÜ", "aeiouAOU"),
    ('~', "ãñõ", "ano"),
];

/// Plain text that LaTeX prints as it stands. A character that it lacks is given by its number.
pub(crate) fn escape(text: &str) -> String {
    let accented = |letter: char| {
        ACCENTS.iter().find_map(|(accent, marked, bare)| {
            let (_, bare) = marked
                .chars()
                .zip(bare.chars())
                .find(|pair| pair.0 == letter)?;
            Some(format!("{{\\{accent}{bare}}}"))
        })
    };
    let written = |letter: char| match letter {
        '#' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '$' => "\\textdollar{}".into(),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '`' => "\\textasciigrave{}".into(),
        '"' => "\\texttt{\"}".into(),
        '“' => "``".into(),
        '”' => "''".into(),
        '–' => "--".into(),
        'Å' => "{\\AA}".into(),
        'ł' => "{\\l}".into(),
        _ => (symbol(letter).map(|command| format!("${command}$")))
            .or_else(|| letter.is_ascii().then(|| letter.to_string()))
            .or_else(|| accented(letter))
            .unwrap_or_else(|| format!("[U+{:04X}]", u32::from(letter))),
    };
    text.chars().map(written).collect()
}
