// awaits.rs: one async function awaits another. The tests know their line numbers.
use std::future::Future;
use std::hint::black_box;
use std::task::{Context, RawWaker, RawWakerVTable, Waker};

#[inline(never)]
fn crunch(count: u64) -> u64 {
    (0..count).fold(0, |sum, i| black_box(sum ^ i))
}

async fn parse(count: u64) -> u64 {
    crunch(count) + 1
}

async fn handle(count: u64) -> u64 {
    parse(count).await + 1
}

static IDLE: RawWakerVTable =
    RawWakerVTable::new(|data| RawWaker::new(data, &IDLE), |_| {}, |_| {}, |_| {});

fn main() {
    let waker = unsafe { Waker::from_raw(RawWaker::new(std::ptr::null(), &IDLE)) };
    let mut future = Box::pin(handle(black_box(200_000_000)));
    black_box(future.as_mut().poll(&mut Context::from_waker(&waker)).is_ready());
}
