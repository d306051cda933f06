//! A processor with the modes that change how its code reads, spelled as for `llvm-mc`.

use super::processor::{DROPPED, Processor};
use crate::isa;
use crate::spelling::nearest;
use alloc::{format, string::String, vec::Vec};
use core::fmt;

const R600: &str = "r600 r630 rs880 rv610 rv620 rv630 rv635 rv670 rv710 rv730 rv740 rv770 rs780 cedar cypress juniper \
    redwood sumo sumo2 palm hemlock barts caicos cayman turks aruba";

/// The features that change no instruction, only descriptors and the header of a code object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Sramecc,
    Xnack,
    Cumode,
    Tgsplit,
}

impl Setting {
    const ALL: [Self; 4] = [Self::Sramecc, Self::Xnack, Self::Cumode, Self::Tgsplit];
    /// Those that a target id can have, in its order.
    pub const OF_ID: [Self; 2] = [Self::Sramecc, Self::Xnack];

    pub fn name(self) -> &'static str {
        ["sramecc", "xnack", "cumode", "tgsplit"][self as usize]
    }

    pub fn is_on_offer(self, processor: Processor) -> bool {
        match self {
            Self::Sramecc => isa::HAS_SRAMECC_SUPPORT.has(processor),
            Self::Xnack => isa::HAS_XNACK_SUPPORT.has(processor),
            Self::Cumode => processor.has_both_wave_sizes(),
            Self::Tgsplit => isa::HAS_GFX90A_INSTS.has(processor),
        }
    }
}

/// A processor and its modes. `Display` gives the options that choose it: `--mcpu=gfx1100 --mattr=+wavefrontsize64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// It is copied as one word.
#[repr(align(4))]
pub struct Target {
    processor: Processor,
    wave64: bool,
    true16: bool,
    /// Two bits for each [`Setting`]: whether it is chosen, and whether it is on.
    settings: u8,
}

impl From<Processor> for Target {
    /// The processor in `llvm-mc`'s default modes.
    fn from(processor: Processor) -> Self {
        let wave64 = isa::HAS_WAVEFRONTSIZE64.has(processor);
        Self { processor, wave64, true16: isa::HAS_REAL_TRUE16.has(processor), settings: 0 }
    }
}

impl Target {
    /// Reads `llvm-mc`'s `-mcpu` and `-mattr`. `mcpu` may be a target id, such as `gfx90a:xnack+`, with its triple or
    /// without.
    pub fn new(mcpu: &str, mattr: &str) -> Result<Self, TargetError> {
        let (name, settings) = split_target_id(mcpu);
        let processor = Processor::from_name(&name).ok_or_else(|| unknown_processor(&name))?;
        let mut target = Self::from(processor);
        for typed in settings {
            let name = typed.strip_suffix(['+', '-']);
            let Some(setting) = Setting::OF_ID.into_iter().find(|setting| Some(setting.name()) == name) else {
                let known = "`xnack+`, `xnack-`, `sramecc+` and `sramecc-`";
                return Err(TargetError(format!("`{typed}` is no setting of a target id, which can have {known}")));
            };
            if !setting.is_on_offer(processor) {
                return Err(TargetError(format!("{} has no `{}` setting", processor.name(), setting.name())));
            }
            target = target.with_setting(setting, Some(typed.ends_with('+')));
        }
        target.with_mattr(mattr)
    }

    /// Applies features spelled as for `-mattr`.
    pub fn with_mattr(mut self, mattr: &str) -> Result<Self, TargetError> {
        let name = self.processor.name();
        let mut waves = [None; 2];
        for feature in mattr.split(',').map(str::trim).filter(|feature| !feature.is_empty()) {
            let is_on = !feature.starts_with('-');
            let feature = feature.strip_prefix(['+', '-']).unwrap_or(feature);
            if let Some(setting) = Setting::ALL.into_iter().find(|setting| setting.name() == feature) {
                self = self.with_setting(setting, Some(is_on));
                continue;
            }
            match feature {
                "wavefrontsize32" => waves[0] = Some(is_on),
                "wavefrontsize64" => waves[1] = Some(is_on),
                "real-true16" if is_on && !self.processor.has_true16() => {
                    return Err(TargetError(format!("{name} has no true16 mode, which came with gfx11")));
                }
                "real-true16" => self.true16 = is_on,
                // It only makes the compiler wait more.
                "precise-memory" => {}
                other if is_on && self.processor.has_llvm_feature(other) => {}
                other => {
                    let known = "wavefrontsize32, wavefrontsize64, real-true16, xnack and sramecc";
                    return Err(TargetError(format!(
                        "cannot switch the feature `{other}`: the known ones are {known}"
                    )));
                }
            }
        }
        let wave64 = match waves {
            [Some(true), Some(true)] => {
                return Err(TargetError("choose one of wavefrontsize32 and wavefrontsize64".into()));
            }
            [Some(true), _] => false,
            [_, Some(true)] => true,
            _ => self.wave64,
        };
        if wave64 != self.wave64 && !self.processor.has_both_wave_sizes() {
            return Err(TargetError(format!("{name} runs only wave{} code", if wave64 { 32 } else { 64 })));
        }
        Ok(Self { wave64, ..self })
    }

    /// What a reader should be told about the name `mcpu`: that gfx940 reads as gfx942, say.
    pub fn note_on(mcpu: &str) -> Option<String> {
        let name = split_target_id(mcpu).0;
        let (old, _, new) = DROPPED.iter().find(|(old, ..)| *old == name)?;
        Some(format!("LLVM has dropped {old}, so it reads as {new}, which has the same instructions"))
    }

    /// The number that the tables give its modes: 1 for wave64, plus 2 for true16.
    #[inline]
    pub(crate) fn mode(self) -> u8 {
        u8::from(self.wave64) | u8::from(self.true16) << 1
    }

    /// The same processor in its other modes, nearest first.
    pub(crate) fn other_modes(self) -> impl Iterator<Item = Self> {
        let flip = move |bits: u8| Self {
            wave64: self.wave64 ^ (bits & 1 != 0),
            true16: self.true16 ^ (bits & 2 != 0),
            ..self
        };
        [2, 1, 3].into_iter().map(flip).filter(move |other| self.processor.row().modes >> other.mode() & 1 == 1)
    }

    /// What sets its modes apart from those of `other`, such as `wave64 (+wavefrontsize64)`.
    pub(crate) fn mode_unlike(self, other: Self) -> String {
        let wave = ["wave32 (+wavefrontsize32)", "wave64 (+wavefrontsize64)"][usize::from(self.wave64)];
        let halves = ["fake16 (-real-true16)", "true16 (+real-true16)"][usize::from(self.true16)];
        let differences =
            [(self.wave64 != other.wave64).then_some(wave), (self.true16 != other.true16).then_some(halves)];
        differences.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }

    /// The processor.
    pub fn processor(self) -> Processor {
        self.processor
    }

    /// Whether a wave has 64 lanes, not 32.
    pub fn is_wave64(self) -> bool {
        self.wave64
    }

    /// Whether 16-bit operands name register halves.
    pub fn is_true16(self) -> bool {
        self.true16
    }

    /// Sets the wave size, if the processor has both.
    #[must_use]
    pub fn with_wave64(self, wave64: bool) -> Self {
        if self.processor.has_both_wave_sizes() { Self { wave64, ..self } } else { self }
    }

    /// Chooses true16 or fake16, if the processor has both.
    #[must_use]
    pub fn with_true16(self, true16: bool) -> Self {
        Self { true16: true16 && self.processor.has_true16(), ..self }
    }

    /// Whether a setting is on. It is `None` if nothing has chosen.
    pub(crate) fn setting(self, setting: Setting) -> Option<bool> {
        let bits = self.settings >> (2 * setting as u8);
        (bits & 2 != 0).then_some(bits & 1 != 0)
    }

    /// Changes a setting, if the processor has it.
    pub(crate) fn with_setting(self, setting: Setting, is_on: Option<bool>) -> Self {
        let shift = 2 * setting as u8;
        let bits = is_on.filter(|_| setting.is_on_offer(self.processor)).map_or(0, |is_on| 2 | u8::from(is_on));
        Self { settings: self.settings & !(3 << shift) | bits << shift, ..self }
    }

    /// Takes over the settings that `other` has chosen.
    pub(crate) fn with_settings_of(self, other: Self) -> Self {
        let take = |own: Self, setting| own.with_setting(setting, other.setting(setting).or(own.setting(setting)));
        Setting::ALL.into_iter().fold(self, take)
    }

    /// Whether its code must work with a setting on, as it must where nothing has chosen.
    pub(crate) fn allows(self, setting: Setting) -> bool {
        setting.is_on_offer(self.processor) && self.setting(setting) != Some(false)
    }

    /// Its target id, such as `gfx90a:xnack+`.
    pub(crate) fn id(self) -> String {
        let spell = |setting: Setting| Some(format!(":{}{}", setting.name(), sign(self.setting(setting)?)));
        [self.processor.name().into()].into_iter().chain(Setting::OF_ID.into_iter().filter_map(spell)).collect()
    }

    /// The `-mattr` that gives its modes. It is empty if they are the processor's defaults.
    pub fn mattr(self) -> String {
        let default = Self::from(self.processor);
        let mut features = Vec::new();
        if self.wave64 != default.wave64 {
            features.push("+wavefrontsize64".into());
        }
        if self.true16 != default.true16 {
            features.push(format!("{}real-true16", sign(self.true16)));
        }
        for setting in Setting::ALL {
            features.extend(self.setting(setting).map(|is_on| format!("{}{}", sign(is_on), setting.name())));
        }
        features.join(",")
    }
}

fn sign(is_on: bool) -> char {
    if is_on { '+' } else { '-' }
}

/// The processor's name in lower case, and the settings after it.
fn split_target_id(id: &str) -> (String, impl Iterator<Item = &str>) {
    let mut parts = id.trim().split(':');
    // Code object V3 wrote its settings as `+xnack`. They change no instruction.
    let name = parts.next().and_then(|name| name.split('+').next()).unwrap_or_default().to_ascii_lowercase();
    let start = name.find("-gfx").map(|at| at + 1).or(name.rfind("--").map(|at| at + 2));
    (name[start.unwrap_or(0)..].into(), parts)
}

fn unknown_processor(name: &str) -> TargetError {
    if R600.split(' ').any(|known| known == name) {
        let hint = "wavebits reads AMDGCN, from gfx600 on";
        return TargetError(format!("`{name}` belongs to R600 (TeraScale), which is another instruction set: {hint}"));
    }
    let plain = |text: &str| text.to_ascii_lowercase().replace([' ', '-', '_'], "");
    let maker = Processor::all().find(|processor| processor.products().any(|product| plain(product) == plain(name)));
    let similar = || nearest(name, Processor::all().flat_map(Processor::names)).first().copied();
    TargetError(match maker.map(Processor::name).or_else(similar) {
        Some(known) => format!("unknown processor `{name}`: did you mean {known}?"),
        None => format!("unknown processor `{name}`: the names go from gfx600 to gfx1251, as for llvm-mc"),
    })
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--mcpu={}", self.processor.name())?;
        match self.mattr().as_str() {
            "" => Ok(()),
            mattr => write!(f, " --mattr={mattr}"),
        }
    }
}

/// A processor or a feature that cannot be used. `Display` says why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetError(String);

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for TargetError {}
