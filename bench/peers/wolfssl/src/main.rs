//! Times wolfSSL's LMS, XMSS and SLH-DSA on one thread. Prints `SET/OPERATION MICROSECONDS` lines.
//! A stateful key is kept in memory, so nothing here waits for a disk.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use wolfssl_sys::{WC_RNG, wc_rng_new, wolfSSL_Init, wolfSSL_lib_version};

type Key = *mut c_void;
type State = *mut c_void; // A Vec<u8>.
type Save = unsafe extern "C" fn(*const u8, u32, State) -> i32;
type Load = unsafe extern "C" fn(*mut u8, u32, State) -> i32;
type Sign = unsafe extern "C" fn(Key, *mut u8, *mut u32, *const u8, i32) -> i32;
type Verify = unsafe extern "C" fn(Key, *const u8, u32, *const u8, i32) -> i32;

// The crate's bindings leave these out.
unsafe extern "C" {
    fn wc_LmsKey_Init(key: Key, heap: *mut c_void, device: i32) -> i32;
    fn wc_LmsKey_SetParameters(key: Key, levels: i32, height: i32, winternitz: i32) -> i32;
    fn wc_LmsKey_SetWriteCb(key: Key, save: Save) -> i32;
    fn wc_LmsKey_SetReadCb(key: Key, load: Load) -> i32;
    fn wc_LmsKey_SetContext(key: Key, state: State) -> i32;
    fn wc_LmsKey_MakeKey(key: Key, random: *mut WC_RNG) -> i32;
    fn wc_LmsKey_Sign(key: Key, out: *mut u8, size: *mut u32, text: *const u8, n: i32) -> i32;
    fn wc_LmsKey_Verify(key: Key, sig: *const u8, size: u32, text: *const u8, n: i32) -> i32;
    fn wc_XmssKey_Init(key: Key, heap: *mut c_void, device: i32) -> i32;
    fn wc_XmssKey_SetParamStr(key: Key, set: *const c_char) -> i32;
    fn wc_XmssKey_SetWriteCb(key: Key, save: Save) -> i32;
    fn wc_XmssKey_SetReadCb(key: Key, load: Load) -> i32;
    fn wc_XmssKey_SetContext(key: Key, state: State) -> i32;
    fn wc_XmssKey_MakeKey(key: Key, random: *mut WC_RNG) -> i32;
    fn wc_XmssKey_Sign(key: Key, out: *mut u8, size: *mut u32, text: *const u8, n: i32) -> i32;
    fn wc_XmssKey_Verify(key: Key, sig: *const u8, size: u32, text: *const u8, n: i32) -> i32;
    fn wc_SlhDsaKey_Init(key: Key, set: i32, heap: *mut c_void, device: i32) -> i32;
    fn wc_SlhDsaKey_MakeKey(key: Key, random: *mut WC_RNG) -> i32;
    fn wc_SlhDsaKey_SignDeterministic(
        key: Key,
        context: *const u8,
        context_size: u8,
        text: *const u8,
        n: u32,
        out: *mut u8,
        size: *mut u32,
    ) -> i32;
    fn wc_SlhDsaKey_Verify(
        key: Key,
        context: *const u8,
        context_size: u8,
        text: *const u8,
        n: u32,
        sig: *const u8,
        size: u32,
    ) -> i32;
}

const NO_DEVICE: i32 = -2;
const SAVED: i32 = 4;
const LOADED: i32 = 5;

unsafe extern "C" fn save(from: *const u8, size: u32, state: State) -> i32 {
    unsafe { *state.cast() = std::slice::from_raw_parts(from, size as usize).to_vec() };
    SAVED
}

unsafe extern "C" fn load(to: *mut u8, size: u32, state: State) -> i32 {
    unsafe {
        std::slice::from_raw_parts_mut(to, size as usize).copy_from_slice(&*state.cast::<Vec<u8>>())
    };
    LOADED
}

unsafe extern "C" fn sign_slh(
    key: Key,
    out: *mut u8,
    size: *mut u32,
    text: *const u8,
    n: i32,
) -> i32 {
    unsafe { wc_SlhDsaKey_SignDeterministic(key, null(), 0, text, n as u32, out, size) }
}

unsafe extern "C" fn verify_slh(
    key: Key,
    sig: *const u8,
    size: u32,
    text: *const u8,
    n: i32,
) -> i32 {
    unsafe { wc_SlhDsaKey_Verify(key, null(), 0, text, n as u32, sig, size) }
}

fn check(results: &[i32]) {
    assert!(results.iter().all(|&result| result == 0), "{results:?}");
}

/// Runs `work` at least `least` times and for at least `period`, and prints the mean.
fn time(name: &str, least: usize, period: Duration, mut work: impl FnMut(usize)) {
    let (start, mut done) = (Instant::now(), 0);
    while done < least || start.elapsed() < period {
        work(done);
        done += 1;
    }
    println!(
        "{name} {}",
        start.elapsed().as_secs_f64() * 1e6 / done as f64
    );
}

/// `count` is nearly all of a stateful key's leaves, since its signing time depends on the leaf.
fn measure(set: &str, count: usize, generate: impl Fn(Key, State), sign: Sign, verify: Verify) {
    let period = Duration::from_millis(200);
    let mut room = vec![0u128; 4096]; // Far more than any key's structure takes.
    let mut state = Vec::<u8>::new();
    let key: Key = room.as_mut_ptr().cast();
    time(&format!("{set}/keygen"), 1, period, |_| {
        generate(key, (&raw mut state).cast())
    });

    let mut signed = Vec::new();
    time(&format!("{set}/sign"), count, Duration::ZERO, |i| {
        let (message, mut signature, mut size) = ([i as u8; 32], vec![0; 8192], 8192);
        check(&[unsafe { sign(key, signature.as_mut_ptr(), &mut size, message.as_ptr(), 32) }]);
        signed.push((message, signature, size));
    });
    time(&format!("{set}/verify"), 1, period, |i| {
        let (message, signature, size) = &signed[i % count.min(64)];
        check(&[unsafe { verify(key, signature.as_ptr(), *size, message.as_ptr(), 32) }]);
    });
}

fn main() {
    let (version, random) = unsafe {
        wolfSSL_Init();
        (
            CStr::from_ptr(wolfSSL_lib_version()),
            wc_rng_new(null_mut(), 0, null_mut()),
        )
    };
    println!("wolfSSL {}", version.to_string_lossy());

    let lms = |key, state| unsafe {
        check(&[
            wc_LmsKey_Init(key, null_mut(), NO_DEVICE),
            wc_LmsKey_SetParameters(key, 1, 10, 4),
            wc_LmsKey_SetWriteCb(key, save),
            wc_LmsKey_SetReadCb(key, load),
            wc_LmsKey_SetContext(key, state),
            wc_LmsKey_MakeKey(key, random),
        ])
    };
    measure(
        "LMS-SHA256_M32_H10_W4",
        1000,
        lms,
        wc_LmsKey_Sign,
        wc_LmsKey_Verify,
    );

    for set in [c"XMSS-SHA2_10_256", c"XMSS-SHAKE256_10_256"] {
        let xmss = |key, state| unsafe {
            check(&[
                wc_XmssKey_Init(key, null_mut(), NO_DEVICE),
                wc_XmssKey_SetParamStr(key, set.as_ptr()),
                wc_XmssKey_SetWriteCb(key, save),
                wc_XmssKey_SetReadCb(key, load),
                wc_XmssKey_SetContext(key, state),
                wc_XmssKey_MakeKey(key, random),
            ])
        };
        measure(
            &set.to_string_lossy(),
            1000,
            xmss,
            wc_XmssKey_Sign,
            wc_XmssKey_Verify,
        );
    }

    for (set, number) in [("SLH-DSA-SHAKE-128s", 0), ("SLH-DSA-SHA2-128s", 6)] {
        let slh_dsa = |key, _| unsafe {
            check(&[
                wc_SlhDsaKey_Init(key, number, null_mut(), NO_DEVICE),
                wc_SlhDsaKey_MakeKey(key, random),
            ])
        };
        measure(set, 4, slh_dsa, sign_slh, verify_slh);
    }
}
