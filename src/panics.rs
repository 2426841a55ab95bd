//! A panic becomes an error, since dxilc runs inside someone else's program.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};

use crate::{Error, Result};

/// Runs `work`, and reports a panic in it as our bug. The caller must drop what `work` changed.
pub(crate) fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|payload| Err(Error::internal(panic_message(&*payload))))
}

fn panic_message(payload: &dyn Any) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("a panic")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn a_panic_is_our_bug() {
        let error = catching_panics::<()>(|| panic!("index {} is wrong", 3)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Internal);
        assert_eq!(error.to_string(), "this is a bug in dxilc: index 3 is wrong");
    }
}
