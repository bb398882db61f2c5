//! Out-of-memory handling: an error message and exit status 1, where Rust would abort.
//!
//! Stable Rust has no hook for a failed allocation, so the allocator itself must report it. That
//! covers every collection and library on every thread, and needs no code in the solvers.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::process;
use std::sync::Once;

/// The system's allocator, except that a failure ends the process with a message.
///
/// A binary installs it with `#[global_allocator]`. A library must leave that choice to its user.
pub struct ExitOnOomAllocator;

// SAFETY: every call goes to `System` unchanged, and its result is returned unchanged or not at
// all. `exit_if_null` neither unwinds nor allocates.
unsafe impl GlobalAlloc for ExitOnOomAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        exit_if_null(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        exit_if_null(unsafe { System.realloc(pointer, layout, new_size) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[inline]
fn exit_if_null(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null() { exit_out_of_memory() } else { pointer }
}

#[cold]
fn exit_out_of_memory() -> ! {
    // Several threads may fail to allocate at the same time.
    static REPORT: Once = Once::new();
    REPORT.call_once(|| {
        let _ = io::stderr().write_all(b"error: not enough memory for this input\n");
    });
    process::exit(1)
}

/// Returns the maximum thread count, including the caller, under the process's `RLIMIT_AS` and
/// `RLIMIT_DATA`, or `None` if both are unlimited.
///
/// The process aborts if a new thread can allocate its stack but not its signal stack, and each
/// thread may reserve 128 MB for a `malloc` arena. So each is budgeted 256 MB.
pub fn get_thread_limit() -> Option<usize> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        const BYTES_PER_THREAD: u64 = 256 << 20;
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        limits.into_iter().flatten().min().map(|bytes| (bytes / BYTES_PER_THREAD).max(1) as usize)
    }
    #[cfg(not(target_os = "linux"))]
    None
}
