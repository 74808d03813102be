//! The playground's engine. Its worker writes a request into one buffer, and reads the answer from it.
//! `src/protocol.ts` has the same types for the other side.

mod check;
mod requests;
mod shell;

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes the buffer this long, and returns where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its answer, and returns the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = requests::answer(buffer).to_string().into_bytes();
        buffer.len()
    })
}
