//! Copies that do not allocate, for saving and restoring state each frame.

/// Implements `Clone` so that `clone_from` reuses each field's storage.
macro_rules! clone_by_field {
    ($type:ident: $($field:ident),+) => {
        impl<T: Real> Clone for $type<T> {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),+ }
            }

            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)+
            }
        }
    };
}

pub(crate) use clone_by_field;
