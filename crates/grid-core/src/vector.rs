//! Portable SIMD through auto-vectorisation, with runtime dispatch to AVX2.
//!
//! Hot loops work on *chunks*: fixed-length arrays, which the compiler vectorises with no scalar
//! tail. Buffers end with a chunk of padding, so a loop may read and write past the last data byte.

/// The bytes in a [`Chunk`]: one AVX2 register, or two of SSE2 or NEON.
pub(crate) const LANES: usize = 32;

/// The unit of work of a vectorised loop.
pub(crate) type Chunk = [u8; LANES];

/// Loads the first [`LANES`] bytes of `bytes`.
#[inline(always)]
pub(crate) fn load_chunk(bytes: &[u8]) -> Chunk {
    let mut chunk = [0; LANES];
    chunk.copy_from_slice(&bytes[..LANES]);
    chunk
}

/// Loads the first eight bytes of `bytes` as a little-endian `u64`.
#[inline(always)]
pub fn load_word(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    word.copy_from_slice(&bytes[..8]);
    u64::from_le_bytes(word)
}

/// Returns a chunk whose first `count` lanes are 0xFF and whose other lanes are 0.
#[inline(always)]
pub(crate) fn make_prefix_mask(count: usize) -> Chunk {
    // A window into a table is one load; comparing lane indices takes twenty instructions.
    static TABLE: [u8; 2 * LANES] = {
        let (mut table, mut lane) = ([0; 2 * LANES], 0);
        while lane < LANES {
            table[lane] = !0;
            lane += 1;
        }
        table
    };
    load_chunk(&TABLE[LANES - count..])
}

/// Calls `function`, compiled for AVX2 if this processor has it.
///
/// Only inlined code is compiled twice: mark the closure and its hot callees `#[inline(always)]`.
#[inline(always)]
#[allow(unsafe_code)]
pub fn dispatch_avx2<T>(function: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2")]
        unsafe fn call_with_avx2<T>(function: impl FnOnce() -> T) -> T {
            function()
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: `call_with_avx2` requires only AVX2, which was just checked.
            return unsafe { call_with_avx2(function) };
        }
    }
    function()
}
