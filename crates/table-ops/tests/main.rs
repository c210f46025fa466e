//! Tests of the table operations through their public interface.

mod expressions;
mod joins;
