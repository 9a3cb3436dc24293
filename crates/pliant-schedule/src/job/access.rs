//! A job's declared use of one resource.

use std::any::{Any, TypeId, type_name};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use crate::Resource;

pub(crate) struct Access {
    pub id: TypeId,
    pub writes: bool,
    type_name: &'static str,
    /// The resource during a run; dangling between runs.
    pub(super) address: AtomicPtr<()>,
    /// Whether this run's one mutable reference has been given out.
    pub(super) taken: AtomicBool,
}

impl Access {
    pub fn new<T: Any>(writes: bool) -> Self {
        let (id, type_name) = (TypeId::of::<T>(), type_name::<T>());
        Self { id, writes, type_name, address: AtomicPtr::default(), taken: AtomicBool::new(false) }
    }

    /// Points this access at the loan of its type, for the next run. Returns whether there is one.
    pub fn bind(&mut self, loans: &[Loan]) -> bool {
        let Some(loan) = loans.iter().find(|loan| loan.id == self.id) else { return false };
        *self.address.get_mut() = loan.address;
        *self.taken.get_mut() = false;
        true
    }

    /// The type's name without module paths: `Vec<Island>`.
    pub fn resource_name(&self) -> String {
        let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        self.type_name.split_inclusive(|c| !is_in_path(c)).filter_map(|path| path.rsplit("::").next()).collect()
    }
}

/// The type and address of a lent resource.
pub(crate) struct Loan {
    pub id: TypeId,
    address: *mut (),
}

#[allow(unsafe_code)]
// SAFETY: it points to a `Resource`, which is `Send` and `Sync`.
unsafe impl Send for Loan {}
#[allow(unsafe_code)]
// SAFETY: as above.
unsafe impl Sync for Loan {}

impl Loan {
    pub fn new(resource: &mut Resource) -> Self {
        Self { id: <dyn Any>::type_id(resource), address: std::ptr::from_mut(resource).cast() }
    }
}
