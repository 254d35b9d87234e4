//! Which back end a run gets, and what becomes of it when the GPU fails.

use std::num::NonZero;
use std::sync::{Arc, OnceLock};
use std::thread::available_parallelism;

use rayon::ThreadPoolBuilder;

use super::check::checked_device;
use super::cuda::{Cuda, Device, Fault};
use super::{Backend, Cpu, Evaluation, Rendering, Request};
use crate::bitmap::Bitmap;
use crate::scene::Shape;
use crate::{Backend as Choice, Error};

/// The GPU repays its start-up from this many pixels, times passes, for each core.
const WORTHWHILE: f64 = 2e7;

/// One line for each back end: what it runs on, or why it cannot run.
pub fn devices() -> Vec<String> {
    let gpu = checked_device().and_then(|device| device.description());
    vec![
        format!("cpu: {} core{}", cores(), if cores() == 1 { "" } else { "s" }),
        format!("cuda: {}", gpu.unwrap_or_else(|fault| format!("not usable; {fault}"))),
    ]
}

/// The back ends of one run.
#[derive(Default)]
pub(crate) struct Backends {
    /// Without a GPU there is none. With one, it is set once that has started or failed to.
    device: Option<OnceLock<Result<Arc<Device>, Fault>>>,
    /// Why the GPU was given up.
    fault: OnceLock<Fault>,
    is_demanded: bool,
}

impl Backends {
    /// Runs `work`, which rasterizes about `pixels` in all, while any GPU starts beside it.
    pub fn run<T>(
        choice: Choice,
        pixels: f64,
        work: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let is_demanded = choice == Choice::Cuda;
        // The machine's cores count, not the run's threads, which must not change the result.
        let pays = || pixels >= WORTHWHILE && pixels >= WORTHWHILE * cores() as f64;
        if is_demanded {
            Device::find_driver()?;
        } else if choice == Choice::Cpu || !pays() || Device::find_driver().is_err() {
            return work(&Self::default());
        }
        let backends = Self { device: Some(OnceLock::new()), is_demanded, ..Self::default() };
        // A pool of its own, since the run's threads may all be waiting for the device.
        ThreadPoolBuilder::new().num_threads(1).build()?.in_place_scope(|scope| {
            scope.spawn(|_| {
                // A driver that is too old lacks functions, and cudarc then panics.
                let device = std::panic::catch_unwind(checked_device).unwrap_or(Err(Fault::TooOld));
                backends.device.as_ref().map(|slot| slot.set(device));
            });
            work(&backends)
        })
    }

    /// Fails if the GPU was asked for by name and does not start.
    pub fn confirm(&self) -> Result<(), Error> {
        match self.device.as_ref().filter(|_| self.is_demanded).map(OnceLock::wait) {
            Some(Err(fault)) => Err(fault.clone().into()),
            _ => Ok(()),
        }
    }

    pub fn of<'a>(&'a self, target: &'a Bitmap) -> Chosen<'a> {
        Chosen { backends: self, target, gpu: OnceLock::new() }
    }
}

/// The run's GPU for as long as it works, and the CPU otherwise.
pub(crate) struct Chosen<'a> {
    backends: &'a Backends,
    target: &'a Bitmap,
    gpu: OnceLock<Result<Cuda, Fault>>,
}

impl Chosen<'_> {
    fn on_gpu<T>(&self, pass: impl FnOnce(&Cuda) -> Result<T, Fault>) -> Option<T> {
        let Backends { device, fault, .. } = self.backends;
        let device = device.as_ref().filter(|_| fault.get().is_none())?;
        let gpu = self.gpu.get_or_init(|| Cuda::new(device.wait().clone()?, self.target));
        let give_up = |cause: Fault| {
            fault.get_or_init(|| {
                log::warn!("going on with the CPU, since {cause}");
                cause
            })
        };
        gpu.as_ref().map_err(Fault::clone).and_then(pass).map_err(give_up).ok()
    }
}

impl Backend for Chosen<'_> {
    fn evaluate(&self, shapes: &[Shape], request: &Request) -> Evaluation {
        self.on_gpu(|gpu| gpu.evaluate(shapes, request))
            .unwrap_or_else(|| Cpu::new(self.target).evaluate(shapes, request))
    }

    fn render(&self, shapes: &[Shape]) -> Rendering {
        self.on_gpu(|gpu| gpu.render(shapes))
            .unwrap_or_else(|| Cpu::new(self.target).render(shapes))
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Device(fault.to_string())
    }
}

fn cores() -> usize {
    available_parallelism().map_or(1, NonZero::get)
}
