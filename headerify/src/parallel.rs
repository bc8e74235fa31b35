//! Runs independent jobs on several threads, with results that do not depend on how many.

use std::convert::Infallible;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Cargo's job limit in a build script, and elsewhere the processors that this process may use.
fn threads() -> usize {
    let limit = ["NUM_JOBS", "CARGO_BUILD_JOBS"]
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok());
    limit.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// Each item's result, in order.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], job: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    let Ok(results) = try_map(items, |item| Ok::<_, Infallible>(job(item)));
    results
}

/// Each item's result, in order, or the error of the first item that has one.
pub fn try_map<'a, T: Sync, R: Send, E: Send>(
    items: &'a [T],
    job: impl Fn(&'a T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return done };
            let result = job(item);
            if result.is_err() {
                // Every earlier item has been taken, so the first error is still found.
                next.fetch_max(items.len(), Ordering::Relaxed);
            }
            done.push((index, result));
        }
    };
    let mut done = std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads().min(items.len())).map(|_| scope.spawn(work)).collect();
        let mut done = work();
        for helper in helpers {
            done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
