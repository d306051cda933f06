//! Prints a listing, on several threads if it is long.

use crate::Result;
use crate::progress::{self, Amount};
use std::io::Write;
use std::{sync::mpsc, thread};
use wavebits_core::code::Image;
use wavebits_core::formats::listing::{Listing, Style};

/// One thread finds the labels and one writes the output, so more would gain little.
const MOST_THREADS: usize = 4;
/// The bytes of code that repay starting a thread.
const BYTES_PER_THREAD: usize = 256 << 10;

pub fn list(image: &Image, style: Style, out: &mut dyn Write) -> Result {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let shares = (image.size() / BYTES_PER_THREAD).clamp(1, cores.min(MOST_THREADS));
    progress::begin("finding labels");
    let listing = &Listing::new(image, style);
    progress::begin_with("listing", || Amount::Parts(listing.piece_count() as u64));
    let mut result = Ok(());
    thread::scope(|scope| {
        let start = |share| {
            let (sender, receiver) = mpsc::sync_channel::<String>(4);
            scope.spawn(move || listing.write_share(share, shares, &mut |piece| sender.send(piece.into()).is_ok()));
            receiver
        };
        // This thread has the first share. After each of its pieces come those of the others, as far as there are any.
        let others: Vec<_> = (1..shares).map(start).collect();
        listing.write_share(0, shares, &mut |piece| {
            let mut theirs = others.iter().map_while(|receiver| receiver.recv().ok());
            result = out
                .write_all(piece.as_bytes())
                .and_then(|()| theirs.try_for_each(|piece| out.write_all(piece.as_bytes())));
            progress::advance(shares);
            result.is_ok()
        });
    });
    Ok(result?)
}
