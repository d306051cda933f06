//! Finding a processor by what people call it.

use wavebits_core::Processor;

fn found(query: &str) -> Vec<&'static str> {
    Processor::all().filter(|processor| processor.is_known_as(query)).map(Processor::name).collect()
}

#[test]
fn a_product_or_a_generation_finds_its_processors() {
    for query in ["Instinct MI300X", "AMD Instinct™ MI300X", "mi300", "gfx942"] {
        assert_eq!(found(query), ["gfx942"], "{query}");
    }
    for query in ["AMD Radeon RX 7900 XTX", "rx7900xtx", "Radeon 7900 XT", "navi31"] {
        assert_eq!(found(query), ["gfx1100"], "{query}");
    }
    assert_eq!(found("AMD Radeon 780M Graphics"), ["gfx1103"]);
    assert_eq!(found("RDNA 4"), ["gfx12-generic", "gfx1200", "gfx1201"]);
    assert_eq!(found("RDNA 4"), found("rdna4"));
    assert_eq!(found("Radeon MI300X"), [""; 0]);
}
