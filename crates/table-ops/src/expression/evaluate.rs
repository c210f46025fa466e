//! The operators, a column at a time.

use std::cmp::Ordering;

use super::Lookup;
use super::parser::{Comparison, Node, Operator};
use super::values::{Values, zip};

pub(super) struct Evaluator<'a> {
    pub rows: usize,
    pub lookup: Lookup<'a>,
}

impl Evaluator<'_> {
    pub(super) fn evaluate(&self, node: &Node) -> Result<Values, String> {
        match node {
            Node::Logical(value) => Ok(Values::Logicals(vec![Some(*value); self.rows])),
            Node::Integer(value) => Ok(Values::Integers(vec![Some(*value); self.rows])),
            Node::Number(value) => Ok(Values::Numbers(vec![*value; self.rows])),
            Node::Text(text) => Ok(Values::Texts(vec![Some(text.clone()); self.rows])),
            Node::Column(name) => Values::of_column(name, &(self.lookup)(name)?),
            Node::Element(name, index) => Values::of_element(name, &(self.lookup)(name)?, *index),
            Node::Not(operand) => {
                let values = self.evaluate(operand)?.into_logicals()?;
                Ok(Values::Logicals(
                    values
                        .into_iter()
                        .map(|value| value.map(|value| !value))
                        .collect(),
                ))
            }
            Node::Binary(operator, operands) => apply(
                *operator,
                self.evaluate(&operands[0])?,
                self.evaluate(&operands[1])?,
            ),
            Node::Chain(first, rest) => self.chain(first, rest),
            Node::In(value, choices) => self.membership(value, choices),
            Node::Call(function, arguments) => function.apply(
                arguments
                    .iter()
                    .map(|node| self.evaluate(node))
                    .collect::<Result<_, _>>()?,
            ),
        }
    }

    fn chain<'n>(
        &self,
        mut left: &'n Node,
        rest: &'n [(Comparison, Node)],
    ) -> Result<Values, String> {
        let mut all = vec![Some(true); self.rows];
        let mut left_values = self.evaluate(left)?;
        for (comparison, right) in rest {
            if [left, right]
                .iter()
                .any(|node| matches!(node, Node::Text(text) if text.is_empty()))
            {
                return Err(
                    "an empty cell is missing, so it equals nothing; test it with `known(column)`"
                        .into(),
                );
            }
            let right_values = self.evaluate(right)?;
            all = zip(
                all,
                compare(*comparison, left_values, right_values.clone()),
                and,
            );
            (left, left_values) = (right, right_values);
        }
        Ok(Values::Logicals(all))
    }

    fn membership(&self, value: &Node, choices: &[Node]) -> Result<Values, String> {
        let values = self.evaluate(value)?;
        let mut any = vec![Some(false); self.rows];
        for choice in choices {
            any = zip(
                any,
                compare(Comparison::Equal, values.clone(), self.evaluate(choice)?),
                or,
            );
        }
        Ok(Values::Logicals(any))
    }
}

fn and(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) {
        Some(false)
    } else {
        a.and(b)
    }
}

fn or(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(true) || b == Some(true) {
        Some(true)
    } else {
        a.and(b)
    }
}

fn apply(operator: Operator, a: Values, b: Values) -> Result<Values, String> {
    use Operator::*;
    let conditions = matches!(
        (&a, &b),
        (Values::Logicals(_), _) | (_, Values::Logicals(_))
    );
    let integers = matches!((&a, &b), (Values::Integers(_), Values::Integers(_)));
    let logical = |a: Values, b: Values, combine: fn(_, _) -> _| {
        Ok(Values::Logicals(zip(
            a.into_logicals()?,
            b.into_logicals()?,
            combine,
        )))
    };
    let exact = |a: Values, b: Values, combine: fn(i128, i128) -> Option<i128>| {
        Ok(Values::Integers(zip(
            a.into_integers(),
            b.into_integers(),
            |a, b| combine(a?, b?),
        )))
    };
    let real = |a: Values, b: Values, combine: fn(f64, f64) -> f64| {
        let known = |a: f64, b: f64| {
            if a.is_nan() || b.is_nan() {
                f64::NAN
            } else {
                combine(a, b)
            }
        };
        Ok(Values::Numbers(zip(
            a.into_numbers(),
            b.into_numbers(),
            known,
        )))
    };
    match operator {
        And => logical(a, b, and),
        Or => logical(a, b, or),
        BitAnd if conditions => logical(a, b, and),
        BitOr if conditions => logical(a, b, or),
        BitAnd => exact(a, b, |a, b| Some(a & b)),
        BitOr => exact(a, b, |a, b| Some(a | b)),
        Add if integers => exact(a, b, i128::checked_add),
        Subtract if integers => exact(a, b, i128::checked_sub),
        Multiply if integers => exact(a, b, i128::checked_mul),
        Remainder if integers => exact(a, b, i128::checked_rem_euclid),
        Add => real(a, b, |a, b| a + b),
        Subtract => real(a, b, |a, b| a - b),
        Multiply => real(a, b, |a, b| a * b),
        Remainder => real(a, b, f64::rem_euclid),
        // A zero error must not pass for an infinite signal-to-noise ratio.
        Divide => real(a, b, |a, b| if b == 0.0 { f64::NAN } else { a / b }),
        Power => real(a, b, f64::powf),
    }
}

fn compare(comparison: Comparison, a: Values, b: Values) -> Vec<Option<bool>> {
    let both_known = zip(a.known(), b.known(), |a, b| a && b);
    zip(order(a, b), both_known, |order, known| {
        match (comparison, order) {
            // Text that is no number differs from every number, but is neither above nor below it.
            (Comparison::Equal, None) => known.then_some(false),
            (Comparison::Unequal, None) => known.then_some(true),
            (Comparison::Equal, _) => order.map(Ordering::is_eq),
            (Comparison::Unequal, _) => order.map(Ordering::is_ne),
            (Comparison::Less, _) => order.map(Ordering::is_lt),
            (Comparison::AtMost, _) => order.map(Ordering::is_le),
            (Comparison::AtLeast, _) => order.map(Ordering::is_ge),
            (Comparison::Greater, _) => order.map(Ordering::is_gt),
        }
    })
}

fn order(a: Values, b: Values) -> Vec<Option<Ordering>> {
    use Values::*;
    let exact = |a: Values, b: Values| {
        zip(a.into_integers(), b.into_integers(), |a, b| {
            Some(a?.cmp(&b?))
        })
    };
    let real =
        |a: Values, b: Values| zip(a.into_numbers(), b.into_numbers(), |a, b| a.partial_cmp(&b));
    match (a, b) {
        (a @ Integers(_), b @ Integers(_)) => exact(a, b),
        // Two columns of numbers may both have been read as text, and 9 is still below 10.
        (Texts(a), Texts(b)) => zip(a, b, |a, b| {
            let (a, b) = (a?, b?);
            let numeric = || {
                a.parse::<f64>()
                    .ok()?
                    .partial_cmp(&b.parse().ok()?)
                    .filter(|order| order.is_ne())
            };
            numeric().or(Some(a.cmp(&b)))
        }),
        (a @ Texts(_), b @ Integers(_)) | (a @ Integers(_), b @ Texts(_)) => {
            zip(exact(a.clone(), b.clone()), real(a, b), Option::or)
        }
        // A cell that prints as 0.1 equals 0.1, though single precision holds a little more.
        (a @ Singles(_), b) | (a, b @ Singles(_)) => {
            zip(a.into_numbers(), b.into_numbers(), |a, b| {
                (a as f32).partial_cmp(&(b as f32))
            })
        }
        (a, b) => real(a, b),
    }
}
