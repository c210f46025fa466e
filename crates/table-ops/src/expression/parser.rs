//! Tokens to a tree, with Python's precedence.

use std::{iter::Peekable, vec::IntoIter};

use super::functions::Function;
use super::lexer::Token;

/// The most operators and brackets in one expression, which bounds the depth of recursion.
const MAX_OPERATORS: usize = 200;

#[derive(Debug, Clone)]
pub(super) enum Node {
    Logical(bool),
    Integer(i128),
    Number(f64),
    Text(String),
    Column(String),
    /// An element of a vector or a character of a text, counted from 0.
    Element(String, usize),
    Not(Box<Node>),
    Binary(Operator, Box<[Node; 2]>),
    /// The first operand, and each further one with the comparison that leads to it.
    Chain(Box<Node>, Vec<(Comparison, Node)>),
    In(Box<Node>, Vec<Node>),
    Call(Function, Vec<Node>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    BitOr,
    BitAnd,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const NEGATION: u8 = 9;
/// Each operator with its precedence.
const OPERATORS: [(&str, Operator, u8); 10] = [
    ("or", Operator::Or, 1),
    ("and", Operator::And, 2),
    ("|", Operator::BitOr, 5),
    ("&", Operator::BitAnd, 6),
    ("+", Operator::Add, 7),
    ("-", Operator::Subtract, 7),
    ("*", Operator::Multiply, 8),
    ("/", Operator::Divide, 8),
    ("%", Operator::Remainder, 8),
    ("**", Operator::Power, 10),
];
const COMPARISONS: [(&str, Comparison); 6] = [
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    ("==", Comparison::Equal),
    ("!=", Comparison::Unequal),
    (">=", Comparison::AtLeast),
    (">", Comparison::Greater),
];

impl Node {
    pub(super) fn collect_names<'n>(&'n self, names: &mut Vec<&'n str>) {
        let children: Vec<&Node> = match self {
            Self::Column(name) | Self::Element(name, _) => return names.push(name),
            Self::Logical(_) | Self::Integer(_) | Self::Number(_) | Self::Text(_) => return,
            Self::Not(operand) => vec![operand],
            Self::Binary(_, operands) => operands.iter().collect(),
            Self::Chain(first, rest) => [&**first]
                .into_iter()
                .chain(rest.iter().map(|(_, node)| node))
                .collect(),
            Self::In(first, rest) => [&**first].into_iter().chain(rest).collect(),
            Self::Call(_, arguments) => arguments.iter().collect(),
        };
        children
            .into_iter()
            .for_each(|child| child.collect_names(names));
    }
}

pub(super) fn parse(tokens: Vec<Token>) -> Result<Node, String> {
    if tokens
        .iter()
        .filter(|token| matches!(token, Token::Sign(sign) if *sign != ","))
        .count()
        > MAX_OPERATORS
    {
        return Err(format!(
            "it has more than {MAX_OPERATORS} operators and brackets; split it"
        ));
    }
    let mut parser = Parser(tokens.into_iter().peekable());
    let root = parser.expression(0)?;
    match parser.0.next() {
        None => Ok(root),
        token => Err(expected("an operator", token)),
    }
}

struct Parser(Peekable<IntoIter<Token>>);

impl Parser {
    fn take(&mut self, sign: &'static str) -> bool {
        self.0.next_if_eq(&Token::Sign(sign)).is_some()
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Result<Node, String> {
        let mut node = self.operand()?;
        while let Some(&Token::Sign(sign)) = self.0.peek() {
            if let Some(&(_, operator, precedence)) = OPERATORS
                .iter()
                .find(|entry| entry.0 == sign && entry.2 >= least)
            {
                self.0.next();
                let right = self.expression(if operator == Operator::Power {
                    NEGATION
                } else {
                    precedence + 1
                })?;
                node = Node::Binary(operator, Box::new([node, right]));
            } else if least > COMPARISON {
                break;
            } else if COMPARISONS.iter().any(|entry| entry.0 == sign) {
                node = self.chain(node)?;
            } else if matches!(sign, "in" | "not") {
                node = self.membership(node)?;
            } else {
                break;
            }
        }
        Ok(node)
    }

    fn chain(&mut self, first: Node) -> Result<Node, String> {
        let mut rest = Vec::new();
        while let Some(&(_, comparison)) = COMPARISONS.iter().find(|(sign, _)| self.take(sign)) {
            if let Some((_, Node::Binary(Operator::BitAnd | Operator::BitOr, _))) = rest.last() {
                return Err("`&` and `|` work on bits; join conditions with `and` or `or`".into());
            }
            rest.push((comparison, self.expression(COMPARISON + 1)?));
        }
        Ok(Node::Chain(Box::new(first), rest))
    }

    fn membership(&mut self, value: Node) -> Result<Node, String> {
        let negated = self.take("not");
        if !self.take("in") {
            return Err(expected("`in`", self.0.next()));
        }
        let Some((_, close)) = [("[", "]"), ("(", ")")]
            .into_iter()
            .find(|(open, _)| self.take(open))
        else {
            return Err(expected("a list such as [1, 2]", self.0.next()));
        };
        let node = Node::In(Box::new(value), self.list(close)?);
        Ok(if negated {
            Node::Not(Box::new(node))
        } else {
            node
        })
    }

    fn list(&mut self, close: &'static str) -> Result<Vec<Node>, String> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(self.expression(0)?);
            if !self.take(",") && self.0.peek() != Some(&Token::Sign(close)) {
                return Err(expected(&format!("`,` or `{close}`"), self.0.next()));
            }
        }
        Ok(items)
    }

    fn operand(&mut self) -> Result<Node, String> {
        Ok(match self.0.next() {
            Some(Token::Integer(value)) => Node::Integer(value),
            Some(Token::Number(value)) => Node::Number(value),
            Some(Token::Text(text)) => Node::Text(text),
            Some(Token::Name(name)) => self.named(name)?,
            Some(Token::Sign(word @ ("true" | "false"))) => Node::Logical(word == "true"),
            Some(Token::Sign("not")) => Node::Not(Box::new(self.expression(NOT)?)),
            Some(Token::Sign("+")) => self.expression(NEGATION)?,
            Some(Token::Sign("-")) => match self.expression(NEGATION)? {
                Node::Integer(value) => Node::Integer(-value),
                Node::Number(value) => Node::Number(-value),
                operand => Node::Binary(Operator::Subtract, Box::new([Node::Integer(0), operand])),
            },
            Some(Token::Sign("(")) => {
                let inside = self.expression(0)?;
                if !self.take(")") {
                    return Err(expected("`)`", self.0.next()));
                }
                inside
            }
            token => return Err(expected("a column, number or text", token)),
        })
    }

    fn named(&mut self, name: String) -> Result<Node, String> {
        if self.take("(") {
            let arguments = self.list(")")?;
            return Ok(Node::Call(
                Function::named(&name, arguments.len())?,
                arguments,
            ));
        }
        if !self.take("[") {
            return Ok(Node::Column(name));
        }
        match self.list("]")?[..] {
            [Node::Integer(index)] if let Ok(index) = index.try_into() => {
                Ok(Node::Element(name, index))
            }
            _ => Err(format!(
                "an element is chosen by its number, from 0, as in {name}[0]"
            )),
        }
    }
}

fn expected(what: &str, found: Option<Token>) -> String {
    let found = match found {
        None => return format!("it ends where {what} should follow"),
        Some(Token::Integer(value)) => value.to_string(),
        Some(Token::Number(value)) => value.to_string(),
        Some(Token::Text(text) | Token::Name(text)) => text,
        Some(Token::Sign(sign)) => sign.to_owned(),
    };
    format!("`{found}` stands where {what} should")
}
