//! The instruction sets that vector loops are compiled for. Use this through the `simd` crate.

use proc_macro::TokenStream;

const AVX2: &str = "x86_64+avx2+bmi1+bmi2+popcnt";
const AVX512_ADDS: &str = "avx512f+avx512bw+avx512dq+avx512vl";

/// Compiles a function for AVX-512, for AVX2 and for any processor, and picks one at run time.
///
/// `#[vectorised(avx2)]` leaves out AVX-512. What the function calls gets the same instructions
/// only if it is inlined, so mark that `#[inline(always)]`.
#[proc_macro_attribute]
pub fn vectorised(widest: TokenStream, function: TokenStream) -> TokenStream {
    let attribute = |targets| format!("#[::simd::multiversion(targets({targets}))]");
    let code = match widest.to_string().as_str() {
        "" => attribute(format!(r#""{AVX2}+{AVX512_ADDS}", "{AVX2}""#)),
        "avx2" => attribute(format!(r#""{AVX2}""#)),
        _ => r#"compile_error!("write #[vectorised] or #[vectorised(avx2)]");"#.into(),
    };
    let mut tokens: TokenStream = code.parse().expect("each arm is valid Rust");
    tokens.extend(function);
    tokens
}
