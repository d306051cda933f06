//! Lets long work be done in slices, so that an editor can take keys between them or call it off.
//!
//! Such work is an `async fn` that waits for nothing. It only returns `Pending` now and then, and may be polled again at
//! once. Public ones end in `_paced`, and most have a twin that runs to the end.
//!
//! ```
//! use wavebits_core::{Target, document::Document, pace};
//!
//! let options = Target::new("gfx942", "")?.into();
//! let mut reading = std::pin::pin!(Document::new_paced("s_nop 0\n".repeat(10_000), options));
//! assert!(pace::advance(reading.as_mut()).is_none());
//! assert_eq!(pace::finish(reading).item_count(), 10_000);
//! # Ok::<(), wavebits_core::TargetError>(())
//! ```

use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

/// How many lines or instructions lie between two pauses.
const STRIDE: usize = 512;

/// Does `work` up to its next pause, and gives its result if it has ended.
pub fn advance<T>(work: Pin<&mut dyn Future<Output = T>>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

/// Does all of `work`.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = advance(work.as_mut()) {
            return result;
        }
    }
}

/// A place where work may stop for a while.
pub fn pause() -> Pause {
    Pause { is_due: true }
}

/// The same in a loop over lines or instructions, where only some rounds pause.
#[inline(always)]
pub fn step(index: usize) -> Pause {
    Pause { is_due: index % STRIDE == STRIDE - 1 }
}

/// What [`pause`] and [`step`] give.
#[must_use]
pub struct Pause {
    is_due: bool,
}

impl Future for Pause {
    type Output = ();

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if core::mem::take(&mut self.is_due) { Poll::Pending } else { Poll::Ready(()) }
    }
}
