// leaks: allocates 100,000 bytes in `by_vec`, and leaks 10,000.
#[inline(never)]
fn by_vec() {
    for turn in 0..100 {
        let bytes = std::hint::black_box(vec![1u8; 1000]);
        if turn % 10 == 0 {
            std::mem::forget(bytes);
        }
    }
}

fn main() {
    by_vec();
}
