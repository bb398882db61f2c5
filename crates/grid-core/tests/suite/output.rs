//! The order and timing of buffered writes.

use grid_core::output::Output;
use std::cell::RefCell;
use std::io::{self, Write};

/// A sink that a test can inspect while an `Output` holds it.
struct SharedSink<'a>(&'a RefCell<Vec<u8>>);

impl Write for SharedSink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn preserves_order_and_buffers_less_than_one_block() {
    let (sink, mut expected) = (RefCell::default(), Vec::new());
    let mut output = Output::new(SharedSink(&sink));
    for length in (0..3000).step_by(7) {
        let letters = vec![b'a' + (length % 26) as u8; length];
        output.reserve_bytes(length + 5)[..length + 5].fill(b'?');
        output.reserve_bytes(length)[..length].copy_from_slice(&letters);
        output.commit(length).and_then(|()| output.line(length)).unwrap();
        expected.extend([letters, format!("{length}\n").into_bytes()].concat());
        assert!(expected.len() - sink.borrow().len() < 128 << 10);
    }
    output.flush().unwrap();
    assert!(*sink.borrow() == expected);
}

#[test]
fn line_is_buffered_until_buffering_is_disabled() {
    let sink = RefCell::default();
    let mut output = Output::new(SharedSink(&sink));
    output.line("a").unwrap();
    assert_eq!(*sink.borrow(), b"");
    output.disable_buffering();
    output.line("b").unwrap();
    assert_eq!(*sink.borrow(), b"a\nb\n");
    output.line("").unwrap();
    assert_eq!(*sink.borrow(), b"a\nb\n\n");
}

#[test]
fn reports_write_error() {
    let mut output = Output::new(&mut [][..]);
    let error = output.line("a").and_then(|()| output.flush()).unwrap_err();
    assert!(error.to_string().starts_with("cannot write the answer: "));
}
