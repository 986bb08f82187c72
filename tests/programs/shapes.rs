// shapes: a generic method and a closure, behind a frame of 12 KB.
struct Grid<T> {
    cells: Vec<T>,
}

impl<T: From<u32> + Into<u64> + Copy> Grid<T> {
    #[inline(never)]
    fn shuffle(&mut self, mut seed: u32) {
        let scratch = [seed as u8; 12 * 1024];
        for cell in &mut self.cells {
            seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
            *cell = seed.into();
        }
        self.cells.sort_by_key(|&cell| cell.into() % 1009);
        std::hint::black_box(&scratch);
    }
}

fn main() {
    let mut grid = Grid { cells: vec![0u64; 20000] };
    for seed in 0..1500 {
        grid.shuffle(seed);
    }
}
