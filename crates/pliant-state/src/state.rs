//! The trait, and the three macros that implement it from a list of fields.
//!
//! The names in those lists are the names in files. So after a release none may change, and a new one needs a default.

use crate::{Result, Value, Writer};

/// Something that is part of a simulation's state.
pub trait State: Clone {
    /// Writes it as one value.
    fn save(&self, out: &mut Writer);

    /// Makes one from what [`save`](Self::save) wrote.
    fn read(value: Value) -> Result<Self>;

    /// Takes on what [`save`](Self::save) wrote, and keeps what that leaves out. After an error it is of no use.
    fn load(&mut self, value: Value) -> Result<()> {
        *self = Self::read(value)?;
        Ok(())
    }

    /// Takes on the state of another that is made of the same meshes and materials, and keeps its own buffers.
    fn copy_from(&mut self, source: &Self) {
        self.clone_from(source);
    }
}

/// Implements [`State`] for a struct that lives through steps. Every field must be in one of four lists:
///
/// | List | Holds | Copied | Stored |
/// |---|---|---|---|
/// | `kept` | What any solver would need: settings, positions, velocities | yes | yes |
/// | `memory` | What this solver carries to the next frame: warm starts, rates | yes | for this solver version |
/// | `derived` | What whoever loads it works out again | yes | no |
/// | `cache` | What is fixed for its meshes, or is written before it is read in each step | no | no |
///
/// `new` makes one to load into, and may read fields for that; without it, the owner must have made one. A field that a
/// file lacks keeps its value from there. `check` must refuse whatever would make later code panic, such as an index.
#[macro_export]
macro_rules! state {
    ($type:ty {
        $(kept: [$($kept:ident),* $(,)?])?
        $($(,)? memory: [$($memory:ident),* $(,)?])?
        $(, derived: [$($derived:ident),* $(,)?])?
        $(, cache: [$($cache:ident),* $(,)?])?
        $(, new: $new:expr)?
        $(, check: $check:expr)?
        $(,)?
    }) => {
        impl $crate::State for $type {
            fn save(&self, out: &mut $crate::Writer) {
                out.record(|record| {
                    $($(record.field(stringify!($kept), &self.$kept);)*)?
                    $($(record.field(concat!("~", stringify!($memory)), &self.$memory);)*)?
                });
            }

            fn read(value: $crate::Value) -> $crate::Result<Self> {
                let makers: &[fn(&mut $crate::Fields) -> $crate::Result<Self>] = &[$($new)?];
                let new = makers.first().ok_or_else(|| $crate::FileError::invalid("this does not belong here"))?;
                value.record(|fields| {
                    let mut own = new(fields)?;
                    own.load_fields(fields).map(|()| own)
                })
            }

            fn load(&mut self, value: $crate::Value) -> $crate::Result<()> {
                value.record(|fields| self.load_fields(fields))
            }

            fn copy_from(&mut self, source: &Self) {
                // An error about a missing or an inaccessible field means that it is in none of the lists.
                let Self { $($($kept,)*)? $($($memory,)*)? $($($derived,)*)? $($($cache: _,)*)? } = source;
                $($($crate::State::copy_from(&mut self.$kept, $kept);)*)?
                $($($crate::State::copy_from(&mut self.$memory, $memory);)*)?
                $($(Clone::clone_from(&mut self.$derived, $derived);)*)?
            }
        }

        impl $type {
            fn load_fields(&mut self, fields: &mut $crate::Fields) -> $crate::Result<()> {
                $($(fields.load(stringify!($kept), &mut self.$kept)?;)*)?
                $($(fields.load(concat!("~", stringify!($memory)), &mut self.$memory)?;)*)?
                let checks: &[fn(&Self) -> $crate::Result<()>] = &[$($check)?];
                checks.iter().try_for_each(|check| check(self))
            }
        }
    };
}

/// Implements [`State`] for a plain struct, all of whose fields are stored. One that older files lack needs `= default`.
#[macro_export]
macro_rules! record {
    ($type:ty { $($field:ident $(= $default:expr)?),* $(,)? }) => {
        impl $crate::State for $type {
            fn save(&self, out: &mut $crate::Writer) {
                out.record(|record| {
                    $(record.field(stringify!($field), &self.$field);)*
                });
            }

            fn read(value: $crate::Value) -> $crate::Result<Self> {
                value.record(|fields| Ok(Self { $($field: $crate::record!(@read fields $field $($default)?)),* }))
            }
        }
    };
    (@read $fields:ident $field:ident) => {
        $fields.read(stringify!($field))?
    };
    (@read $fields:ident $field:ident $default:expr) => {
        $fields.maybe(stringify!($field), $crate::State::read)?.unwrap_or($default)
    };
}

/// Implements [`State`] for an enum. A variant is stored as its name and a list of what it holds.
///
/// End the list with `..` for another crate's `#[non_exhaustive]` enum.
#[macro_export]
macro_rules! choice {
    ($type:ty { $($variant:ident $(($($item:ident),+))? $({ $($field:ident),+ })?),+ $(, ..$($open:lifetime)?)? $(,)? }) => {
        impl $crate::State for $type {
            fn save(&self, out: &mut $crate::Writer) {
                out.begin_list(2);
                match self {
                    $(Self::$variant $(($($item),+))? $({ $($field),+ })? => {
                        out.text(stringify!($variant));
                        out.begin_list(<[&str]>::len(&[$($(stringify!($item)),+)? $($(stringify!($field)),+)?]));
                        $($(out.value($item);)+)?
                        $($(out.value($field);)+)?
                    })+
                    $($($open)? other => unreachable!("{other:?} has no stored form"),)?
                }
            }

            fn read(value: $crate::Value) -> $crate::Result<Self> {
                let [name, content] = value.items()?;
                match name.text()? {
                    $(stringify!($variant) => {
                        let [$($($item),+)? $($($field),+)?] = content.items()?;
                        Ok(Self::$variant $(($($item.read()?),+))? $({ $($field: $field.read()?),+ })?)
                    })+
                    other => Err($crate::FileError::invalid(format_args!("{other:.40?} is unknown"))),
                }
            }
        }
    };
}
