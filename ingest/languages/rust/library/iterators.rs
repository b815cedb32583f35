// Every iterator is `Iter`.

use std::*;

pub trait IntoIterator {
    type Item;
    type IntoIter = Iter<Self::Item>;
    fn into_iter(self) -> Iter<Self::Item>;
}
pub trait DoubleEndedIterator: Iterator {}
pub trait ExactSizeIterator: Iterator {}
pub trait Iterator {
    type Item;
    type IntoIter = Iter<Self::Item>;
    fn next(self) -> Option<Self::Item>;
    fn next_back(self) -> Option<Self::Item>;
    fn nth(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn peek(self) -> Option<Self::Item>;
    fn rev(self) -> Iter<Self::Item>;
    fn skip(self) -> Iter<Self::Item>;
    fn take(self) -> Iter<Self::Item>;
    fn step_by(self) -> Iter<Self::Item>;
    fn chain(self) -> Iter<Self::Item>;
    fn cloned(self) -> Iter<Self::Item>;
    fn copied(self) -> Iter<Self::Item>;
    fn peekable(self) -> Iter<Self::Item>;
    fn fuse(self) -> Iter<Self::Item>;
    fn cycle(self) -> Iter<Self::Item>;
    fn filter(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn skip_while(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn take_while(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn inspect(self, f: impl FnMut(Self::Item)) -> Iter<Self::Item>;
    fn find(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn rfind(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn min_by_key(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn max_by_key(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn next_if(self, f: impl FnMut(Self::Item)) -> Option<Self::Item>;
    fn min_by(self, f: impl FnMut(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn max_by(self, f: impl FnMut(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn reduce(self, f: impl FnMut(Self::Item, Self::Item)) -> Option<Self::Item>;
    fn for_each(self, f: impl FnMut(Self::Item));
    fn try_for_each(self, f: impl FnMut(Self::Item));
    fn any(self, f: impl FnMut(Self::Item));
    fn all(self, f: impl FnMut(Self::Item));
    fn position(self, f: impl FnMut(Self::Item));
    fn rposition(self, f: impl FnMut(Self::Item));
    fn partition(self, f: impl FnMut(Self::Item));
    fn into_iter(self) -> Self;
    fn map<U>(self, f: impl FnMut(Self::Item) -> U) -> Iter<U>;
    fn filter_map<U>(self, f: impl FnMut(Self::Item) -> Option<U>) -> Iter<U>;
    fn map_while<U>(self, f: impl FnMut(Self::Item) -> Option<U>) -> Iter<U>;
    fn find_map<U>(self, f: impl FnMut(Self::Item) -> Option<U>) -> Option<U>;
    fn flat_map<U>(self, f: impl FnMut(Self::Item) -> U) -> Iter<U::Item>;
    fn flatten(self) -> Iter<Self::Item::Item>;
    fn enumerate(self) -> Iter<(usize, Self::Item)>;
    fn zip<U>(self, other: U) -> Iter<(Self::Item, U::Item)>;
    fn fold<U>(self, start: U, f: impl FnMut(U, Self::Item)) -> U;
    fn try_fold<U, R>(self, start: U, f: impl FnMut(U, Self::Item) -> R) -> R;
    fn collect<C>(self) -> Collected<C, Self::Item>;
    fn sum<S>(self) -> S;
}
// A collection of type C, whose holes are filled from T.
pub struct Collected<C, T>;
pub struct Iter<T>;
impl<T> Iterator for Iter<T> { type Item = T; }
pub type IterMut<T> = Iter<T>;
pub type IntoIter<T> = Iter<T>;
pub type Drain<T> = Iter<T>;
pub struct Range<T> { start: T, end: T }
impl<T> Iterator for Range<T> { type Item = T; }
