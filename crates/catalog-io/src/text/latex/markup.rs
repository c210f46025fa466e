//! LaTeX's markup: its tokens, and text to and from it.

/// Characters that LaTeX spells as a command, in text. `&` and `"` go by their codes, because
/// programs that read tables split lines at them even behind a backslash.
const SPELLED: [(char, &str); 13] = [
    ('\\', r"\textbackslash"),
    ('~', r"\textasciitilde"),
    ('^', r"\textasciicircum"),
    ('<', r"\textless"),
    ('>', r"\textgreater"),
    ('|', r"\textbar"),
    ('{', r"\textbraceleft"),
    ('}', r"\textbraceright"),
    ('\u{2013}', r"\textendash"),
    ('\u{2014}', r"\textemdash"),
    ('\u{c5}', r"\AA"),
    ('\u{df}', r"\ss"),
    ('\u{f8}', r"\o"),
];

/// Characters that are a command in mathematics.
const SYMBOLS: [(char, &str); 28] = [
    ('\u{b0}', r"\circ"),
    ('\u{b1}', r"\pm"),
    ('\u{d7}', r"\times"),
    ('\u{2264}', r"\leq"),
    ('\u{2265}', r"\geq"),
    ('\u{2299}', r"\odot"),
    ('\u{2020}', r"\dagger"),
    ('\u{2021}', r"\ddagger"),
    ('\u{3b1}', r"\alpha"),
    ('\u{3b2}', r"\beta"),
    ('\u{3b3}', r"\gamma"),
    ('\u{3b4}', r"\delta"),
    ('\u{3b5}', r"\epsilon"),
    ('\u{3b7}', r"\eta"),
    ('\u{3b8}', r"\theta"),
    ('\u{3ba}', r"\kappa"),
    ('\u{3bb}', r"\lambda"),
    ('\u{3bc}', r"\mu"),
    ('\u{3bd}', r"\nu"),
    ('\u{3c0}', r"\pi"),
    ('\u{3c1}', r"\rho"),
    ('\u{3c3}', r"\sigma"),
    ('\u{3c4}', r"\tau"),
    ('\u{3c7}', r"\chi"),
    ('\u{3c9}', r"\omega"),
    ('\u{393}', r"\Gamma"),
    ('\u{394}', r"\Delta"),
    ('\u{3a9}', r"\Omega"),
];

/// Source text from some place on.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a>(pub(super) &'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    /// A command such as `\hline` or `\&`, or one character.
    fn next(&mut self) -> Option<&'a str> {
        let mut characters = self.0.chars();
        let length = match (characters.next()?, characters.next()) {
            ('\\', Some(second)) => {
                let letters = self.0[1..].bytes().take_while(u8::is_ascii_alphabetic);
                1 + letters.count().max(second.len_utf8())
            }
            (first, _) => first.len_utf8(),
        };
        let (token, rest) = self.0.split_at(length);
        self.0 = rest;
        Some(token)
    }
}

impl<'a> Tokens<'a> {
    /// Takes `{...}`, `[...]` or `(...)` if that comes next. One that is left open takes all.
    pub(super) fn enclosed(&mut self, open: &str, close: &str) -> Option<&'a str> {
        let inside = self.0.trim_start().strip_prefix(open)?;
        let mut depth = 0;
        self.0 = inside;
        while let Some(token) = self.next() {
            depth += i64::from(token == open) - i64::from(token == close);
            if depth < 0 {
                return Some(&inside[..inside.len() - self.0.len() - 1]);
            }
        }
        Some(inside)
    }

    /// Takes a command's argument: a group, or else one token.
    pub(super) fn argument(&mut self) -> &'a str {
        self.0 = self.0.trim_start();
        self.enclosed("{", "}")
            .or_else(|| self.next())
            .unwrap_or_default()
    }

    /// Drops any optional arguments, and `count` others.
    pub(super) fn drop_arguments(&mut self, count: usize) {
        for _ in 0..count {
            self.enclosed("[", "]");
            self.argument();
        }
    }
}

pub(super) fn without_comments(source: &str) -> String {
    let code = |line| {
        let mut tokens = Tokens(line);
        let has_comment = tokens.any(|token| token == "%");
        [
            &line[..line.len() - tokens.0.len() - usize::from(has_comment)],
            "\n",
        ]
    };
    source.split(['\n', '\r']).flat_map(code).collect()
}

/// What a cell says. Scripts stay as `^{...}` and `_{...}`, and so does a command that is not known,
/// so that its cell is not taken for a plain number.
pub(super) fn plain(source: &str) -> String {
    let (mut tokens, mut text) = (Tokens(source), String::new());
    // For each open brace, whether it is a script's.
    let mut groups = Vec::new();
    while let Some(token) = tokens.next() {
        let known = SPELLED
            .iter()
            .chain(&SYMBOLS)
            .find(|(_, name)| *name == token);
        let piece = match token.strip_prefix('\\') {
            _ if known.is_some() => {
                text.extend(known.map(|(symbol, _)| symbol));
                ""
            }
            None => match token {
                "^" | "_" => {
                    text.push_str(token);
                    tokens.0 = tokens.0.trim_start();
                    match tokens.0.as_bytes() {
                        [b'{', ..] => {
                            groups.push(true);
                            tokens.next().unwrap_or_default()
                        }
                        _ => "",
                    }
                }
                "{" => {
                    groups.push(false);
                    ""
                }
                "}" if groups.pop() == Some(true) => "}",
                "}" | "$" => "",
                "~" | "\n" | "\t" => " ",
                "\u{2212}" => "-",
                other => other,
            },
            Some(name) => command(name, &mut tokens, &mut text).unwrap_or(token),
        };
        text.push_str(piece);
    }
    text = text.replace("^{ ", "^{").replace("_{ ", "_{");
    // The marks of an angle are no scripts.
    for mark in ["\u{b0}", "h", "m", "s", "'", "''"] {
        text = text.replace(&format!("^{{{mark}}}"), mark);
    }
    text = text.replace("^\u{b0}", "\u{b0}");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The text of a command, after taking the arguments that it does not show.
fn command<'a>(name: &'a str, tokens: &mut Tokens<'a>, text: &mut String) -> Option<&'a str> {
    let mut hiding = |count| {
        tokens.drop_arguments(count);
        ""
    };
    Some(match name {
        "&" | "%" | "$" | "#" | "_" | "{" | "}" => name,
        "," | ";" | ":" | " " | "\n" | "\\" | "quad" | "qquad" | "enspace" | "thinspace" => " ",
        "phantom" | "hphantom" | "vphantom" | "tablenotemark" | "tablefootmark" | "tnote"
        | "footnote" | "textsuperscript" | "label" | "hspace" | "vspace" | "color"
        | "textcolor" | "cellcolor" | "rowcolor" | "raisebox" | "end" => hiding(1),
        "multirow" | "rule" | "begin" => hiding(2),
        "footnotemark" => {
            tokens.enclosed("[", "]");
            ""
        }
        "symbol" => {
            text.extend(
                tokens
                    .argument()
                    .parse()
                    .ok()
                    .and_then(char::from_u32)
                    .filter(|c| *c >= ' '),
            );
            ""
        }
        "!" | "/" | "(" | ")" | "phn" | "phs" | "phd" | "rm" | "bf" | "it" | "em" | "sc" | "tt"
        | "mathrm" | "mathbf" | "mathit" | "boldmath" | "boldsymbol" | "text" | "textrm"
        | "textbf" | "textit" | "textsc" | "texttt" | "emph" | "mbox" | "hbox" | "ensuremath"
        | "colhead" | "dcolhead" | "nocolhead" | "thead" | "makecell" | "shortstack" | "object"
        | "objectname" | "num" | "left" | "right" | "small" | "footnotesize" | "scriptsize"
        | "tiny" | "bfseries" | "centering" | "relax" | "rlap" | "llap" | "nodata" => "",
        "ldots" | "dots" | "cdots" => "...",
        "le" | "leqslant" | "lesssim" | "la" | "lt" => "<",
        "ge" | "geqslant" | "gtrsim" | "ga" | "gt" => ">",
        "sim" | "approx" | "simeq" => "~",
        "cdot" => "\u{d7}",
        "arcdeg" | "degr" | "deg" | "textdegree" => "\u{b0}",
        "arcmin" | "prime" => "'",
        "arcsec" => "\"",
        "fs" | "farcs" => ".",
        "micron" => "um",
        "sun" => "\u{2299}",
        "log" | "ln" => name,
        _ => return None,
    })
}

/// `text` such that LaTeX prints it and runs nothing. What pdflatex's own fonts lack shows as its
/// code point.
pub(super) fn escaped(text: &str) -> String {
    let mut source = String::new();
    for c in text.chars() {
        let find =
            |list: &[(char, &'static str)]| Some(list.iter().find(|(known, _)| *known == c)?.1);
        let is_accented =
            ('\u{c0}'..='\u{ff}').contains(&c) && !"\u{d0}\u{de}\u{f0}\u{f7}\u{fe}".contains(c);
        source += &match (c, find(&SPELLED), find(&SYMBOLS)) {
            (_, Some(name), _) => format!("{name}{{}}"),
            ('\u{b0}', ..) => r"$^{\circ}$".into(),
            ('\u{b5}', ..) => r"$\mu$".into(),
            ('\u{2212}', ..) => "$-$".into(),
            (_, _, Some(name)) => format!("${name}$"),
            ('&' | '"', ..) => format!(r"\symbol{{{}}}", u32::from(c)),
            ('%' | '$' | '#' | '_', ..) => format!("\\{c}"),
            // These would join the character or the line break before them.
            ('-' | '`' | '\'', ..) if source.ends_with([c, '!', '?']) => format!("{{}}{c}"),
            ('[' | '*', ..) if source.trim().is_empty() => format!("{{}}{c}"),
            _ if c.is_control() || c.is_whitespace() => " ".into(),
            _ if c.is_ascii() || is_accented => c.into(),
            _ => format!("(U+{:04X})", u32::from(c)),
        };
    }
    source
}
