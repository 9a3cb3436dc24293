use core::ops::{BitOr, BitOrAssign};

/// What to do about a pair that is kept. Join flags with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PairFlags(u16);

impl PairFlags {
    /// Nothing is solved or reported.
    pub const NONE: Self = Self(0);
    /// The two push each other apart.
    pub const SOLVE_CONTACTS: Self = Self(1 << 0);
    /// Report the step in which they start to touch.
    pub const TOUCH_FOUND: Self = Self(1 << 1);
    /// Report every later step in which they still touch.
    pub const TOUCH_PERSISTS: Self = Self(1 << 2);
    /// Report the step in which they stop touching.
    pub const TOUCH_LOST: Self = Self(1 << 3);
    /// Report where they touch.
    pub const CONTACT_POINTS: Self = Self(1 << 4);
    /// Report how hard they push.
    pub const CONTACT_FORCES: Self = Self(1 << 5);
    /// Report entry and exit in place of touches, and push nothing.
    pub const TRIGGER: Self = Self(1 << 6);
    /// The contact is one-way: the first side pushes the second, and feels nothing.
    pub const A_UNMOVED: Self = Self(1 << 7);
    /// The contact is one-way: the second side pushes the first, and feels nothing.
    pub const B_UNMOVED: Self = Self(1 << 8);

    /// What the default shader gives a solid pair: solve it, and report its first and last touch and its force.
    pub const CONTACT_DEFAULT: Self =
        Self::SOLVE_CONTACTS.with(Self::TOUCH_FOUND).with(Self::TOUCH_LOST).with(Self::CONTACT_FORCES);
    /// What the default shader gives a pair with a trigger: report entry and exit.
    pub const TRIGGER_DEFAULT: Self = Self::TRIGGER.with(Self::TOUCH_FOUND).with(Self::TOUCH_LOST);

    const ONE_WAY: Self = Self::A_UNMOVED.with(Self::B_UNMOVED);
    const ALL: Self = Self((Self::B_UNMOVED.0 << 1) - 1);

    /// Whether every flag of `other` is set.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// These flags and those of `other`.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// These flags, less those of `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The same meaning for the pair in the opposite order.
    #[must_use]
    pub const fn swapped(self) -> Self {
        if self.contains(Self::A_UNMOVED) == self.contains(Self::B_UNMOVED) {
            self
        } else {
            Self(self.0 ^ Self::ONE_WAY.0)
        }
    }

    /// The flags as a number, for hashes and files.
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// The flags that [`bits`](Self::bits) gave, or `None` if a bit stands for no flag.
    pub const fn from_bits(bits: u16) -> Option<Self> {
        if Self::ALL.contains(Self(bits)) { Some(Self(bits)) } else { None }
    }
}

impl BitOr for PairFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

impl BitOrAssign for PairFlags {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.with(other);
    }
}
