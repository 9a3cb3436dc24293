//! Numbers, text and containers.

use std::sync::Arc;

use crate::{FileError, Result, State, Value, Writer, cbor};

macro_rules! whole_numbers {
    ($($type:ty),+) => {$(
        impl State for $type {
            fn save(&self, out: &mut Writer) {
                cbor::put_head(&mut out.bytes, cbor::NUMBER, *self as u64);
            }

            fn read(value: Value) -> Result<Self> {
                let (number, _) = value.open(cbor::NUMBER, "a whole number")?;
                Self::try_from(number).map_err(|_| FileError::invalid(format_args!("{number} is too large")))
            }
        }
    )+};
}

whole_numbers!(u8, u16, u32, u64, usize);

macro_rules! real_number {
    ($type:ty, $mark:expr) => {
        impl State for $type {
            fn save(&self, out: &mut Writer) {
                out.bytes.push($mark);
                out.bytes.extend(self.to_be_bytes());
            }

            fn read(value: Value) -> Result<Self> {
                let bits = value.bytes.strip_prefix(&[$mark]).and_then(|bits| bits.try_into().ok());
                bits.map(Self::from_be_bytes)
                    .ok_or_else(|| FileError::invalid(concat!("expected an ", stringify!($type))))
            }
        }
    };
}

real_number!(f32, cbor::SINGLE);
real_number!(f64, cbor::DOUBLE);

impl State for bool {
    fn save(&self, out: &mut Writer) {
        out.bytes.push(if *self { cbor::TRUE } else { cbor::FALSE });
    }

    fn read(value: Value) -> Result<Self> {
        crate::require(matches!(value.bytes, [cbor::TRUE | cbor::FALSE]), "expected true or false")?;
        Ok(value.bytes == [cbor::TRUE])
    }
}

impl State for String {
    fn save(&self, out: &mut Writer) {
        out.text(self);
    }

    fn read(value: Value) -> Result<Self> {
        value.text().map(str::to_owned)
    }
}

impl<T: State> State for Option<T> {
    fn save(&self, out: &mut Writer) {
        match self {
            Some(inner) => inner.save(out),
            None => out.bytes.push(cbor::NULL),
        }
    }

    fn read(value: Value) -> Result<Self> {
        value.unless_null(T::read)
    }

    fn load(&mut self, value: Value) -> Result<()> {
        match self {
            Some(inner) if value.bytes != [cbor::NULL] => inner.load(value),
            _ => value.read().map(|new| *self = new),
        }
    }

    fn copy_from(&mut self, source: &Self) {
        match (self, source) {
            (Some(own), Some(source)) => own.copy_from(source),
            (own, _) => own.clone_from(source),
        }
    }
}

impl<T: State> State for Box<T> {
    fn save(&self, out: &mut Writer) {
        T::save(self, out);
    }

    fn read(value: Value) -> Result<Self> {
        value.read().map(Self::new)
    }

    fn load(&mut self, value: Value) -> Result<()> {
        T::load(self, value)
    }

    fn copy_from(&mut self, source: &Self) {
        T::copy_from(self, source);
    }
}

impl<T: State> State for Vec<T> {
    fn save(&self, out: &mut Writer) {
        out.list(self.iter(), T::save);
    }

    fn read(value: Value) -> Result<Self> {
        value.list(T::read)
    }

    fn copy_from(&mut self, source: &Self) {
        self.truncate(source.len());
        let (common, rest) = source.split_at(self.len());
        copy_each(self, common);
        self.extend_from_slice(rest);
    }
}

/// What owns no buffer has none to keep, and is copied in bulk.
fn copy_each<T: State>(targets: &mut [T], sources: &[T]) {
    if std::mem::needs_drop::<T>() {
        targets.iter_mut().zip(sources).for_each(|(target, source)| target.copy_from(source));
    } else {
        targets.clone_from_slice(sources);
    }
}

impl<T: State, const N: usize> State for [T; N] {
    fn save(&self, out: &mut Writer) {
        out.list(self.iter(), T::save);
    }

    fn read(value: Value) -> Result<Self> {
        let items = value.items::<N>()?.map(T::read);
        match items.iter().find_map(|item| item.as_ref().err()) {
            Some(error) => Err(error.clone()),
            None => Ok(items.map(|item| item.expect("none is an error"))),
        }
    }

    fn load(&mut self, value: Value) -> Result<()> {
        self.iter_mut().zip(value.items::<N>()?).try_for_each(|(own, item)| own.load(item))
    }

    fn copy_from(&mut self, source: &Self) {
        copy_each(self, source);
    }
}

impl<T: State + Send + Sync + 'static> State for Arc<[T]> {
    fn save(&self, out: &mut Writer) {
        out.shared(self, [self.as_ptr().addr(), 0, 0], |record| _ = record.slice("items", self));
    }

    fn read(value: Value) -> Result<Self> {
        value.shared(|fields| fields.read::<Vec<T>>("items").map(Self::from))
    }
}

impl State for () {
    fn save(&self, out: &mut Writer) {
        out.begin_list(0);
    }

    fn read(value: Value) -> Result<Self> {
        value.items::<0>().map(drop)
    }
}

macro_rules! tuples {
    ($(($($type:ident $item:ident),+))+) => {$(
        impl<$($type: State),+> State for ($($type,)+) {
            fn save(&self, out: &mut Writer) {
                let ($($item,)+) = self;
                out.begin_list([$(stringify!($item)),+].len());
                $(out.value($item);)+
            }

            fn read(value: Value) -> Result<Self> {
                let [$($item),+] = value.items()?;
                Ok(($($item.read()?,)+))
            }
        }
    )+};
}

tuples!((A a) (A a, B b) (A a, B b, C c) (A a, B b, C c, D d));
