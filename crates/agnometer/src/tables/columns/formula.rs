//! An expression whose names have been found in a table.

use arrow_array::{ArrayRef, RecordBatch};
use pipeline::{Blame, Mistake};
use survey::{Layout, View};
use table_ops::{Expression, Lookup, Result};

/// Reads the expression in option `key`.
pub(crate) fn expression(key: &str, text: &str) -> Result<Expression, Mistake> {
    text.parse().in_option(key)
}

pub(crate) struct Formula {
    pub(crate) expression: Expression,
    views: Vec<(String, View)>,
}

impl Formula {
    pub(crate) fn new(expression: &Expression, layout: &Layout) -> Result<Self> {
        let view = |name: &str| match layout.view(name) {
            Ok(view) => Ok((name.to_owned(), view)),
            Err(cause) => Err(table_ops::Error::Expression {
                text: expression.to_string(),
                problem: cause.to_string(),
            }),
        };
        let views = expression
            .columns()
            .into_iter()
            .map(view)
            .collect::<Result<_>>()?;
        Ok(Self {
            expression: expression.clone(),
            views,
        })
    }

    /// The table's names of the columns that it reads.
    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        self.views.iter().flat_map(|(_, view)| view.fields())
    }

    /// The column, if the formula is nothing else.
    pub(crate) fn as_view(&self) -> Option<&View> {
        self.expression
            .as_column()
            .and(self.views.first())
            .map(|(_, view)| view)
    }

    pub(crate) fn values(&self, batch: &RecordBatch) -> Result<ArrayRef> {
        self.apply(batch, Expression::evaluate)
    }

    pub(crate) fn numbers(&self, batch: &RecordBatch) -> Result<Vec<f64>> {
        self.apply(batch, Expression::numbers)
    }

    pub(crate) fn holds(&self, batch: &RecordBatch) -> Result<Vec<bool>> {
        self.apply(batch, Expression::holds)
    }

    fn apply<T>(
        &self,
        batch: &RecordBatch,
        how: fn(&Expression, usize, Lookup) -> Result<T>,
    ) -> Result<T> {
        let lookup = |name: &str| {
            let found = self.views.iter().find(|(own, _)| own == name);
            found
                .map(|(_, view)| view.read(batch))
                .ok_or_else(|| format!("there is no column `{name}`"))
        };
        how(&self.expression, batch.num_rows(), &lookup)
    }
}
