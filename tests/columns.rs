//! What the columns of a table are taken to be.
