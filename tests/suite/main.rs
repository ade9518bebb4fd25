//! Tests of the product from outside. They are one program, so that it is linked only once.

mod support;
