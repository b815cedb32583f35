// The names that every Rust file sees, and those that stand for its built-in types.
pub use std::{
    AsMut, AsRef, Box, Clone, Default, DoubleEndedIterator, ExactSizeIterator, From, Future, Into,
    IntoIterator, Iterator, Option, Result, String, TryFrom, TryInto, Vec, drop,
};
pub use std::Option::{None, Some};
pub use std::Result::{Err, Ok};
pub use std::{Async, EveryType, LocalKey, Pointer, Range, Slice, Tuple};
pub use std::primitive::*;
