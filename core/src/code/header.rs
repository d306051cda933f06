//! What the header of a code object says: its system, its version and its target.

use crate::isa::{Setting, Target};
use alloc::{format, string::String};

/// The system that loads a code object, with its number in the ELF header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Os {
    Unknown = 0,
    #[default]
    Hsa = 64,
    Pal = 65,
    Mesa = 66,
}

impl Os {
    const NAMES: [(Self, &str); 3] = [(Self::Hsa, "amdhsa"), (Self::Pal, "amdpal"), (Self::Mesa, "mesa3d")];

    /// The system in a target id, if that starts with a triple.
    pub fn of_id(id: &str) -> Option<Self> {
        let named = Self::NAMES.into_iter().find(|(_, name)| id.contains(name));
        id.starts_with("amdgcn-").then(|| named.map_or(Self::Unknown, |(os, _)| os))
    }

    /// The triple as LLVM spells it in a target id.
    pub fn triple(self) -> &'static str {
        match self {
            Self::Unknown => "amdgcn-unknown-unknown",
            Self::Hsa => "amdgcn-amd-amdhsa",
            Self::Pal => "amdgcn-amd-amdpal",
            Self::Mesa => "amdgcn-mesa-mesa3d",
        }
    }
}

/// The fields of an ELF header that depend on the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
}

impl Header {
    /// The code object versions that LLVM 22 writes. The last is its default.
    pub const VERSIONS: core::ops::RangeInclusive<u8> = 4..=6;

    /// The header that `llvm-mc` writes. Only HSA has versions.
    pub fn new(os: Os, version: Option<u8>, target: Target) -> Self {
        let version = version.unwrap_or(*Self::VERSIONS.end());
        let mut header = Self {
            os_abi: os as u8,
            abi_version: if os == Os::Hsa { version - 2 } else { 0 },
            flags: target.processor().row().elf_machine.into(),
        };
        for setting in Setting::OF_ID.into_iter().filter(|setting| setting.is_on_offer(target.processor())) {
            let bits = match target.setting(setting) {
                _ if !header.has_open_settings() => target.allows(setting).into(),
                None => 1,
                Some(is_on) => 2 + u32::from(is_on),
            };
            header.flags |= bits << header.shift(setting);
        }
        // The version of the generic target, which LLVM has at 1 for all of them.
        header.flags |= u32::from(os == Os::Hsa && version >= 6 && target.processor().is_generic()) << 24;
        header
    }

    pub fn os(self) -> Os {
        Os::NAMES.into_iter().map(|(os, _)| os).find(|&os| os as u8 == self.os_abi).unwrap_or(Os::Unknown)
    }

    /// The code object version, if it is one of [`VERSIONS`](Self::VERSIONS).
    pub fn version(self) -> Option<u8> {
        Some(self.abi_version.saturating_add(2)).filter(|it| self.os() == Os::Hsa && Self::VERSIONS.contains(it))
    }

    /// Whether it is of HSA's version 3 or later, which have `.amdhsa_kernel` and `.amdgpu_metadata`.
    pub fn has_descriptors(self) -> bool {
        self.os() == Os::Hsa && self.abi_version > 0
    }

    /// From version 4 on, a setting has two bits: not supported, any, off or on. Before that, one bit allows it.
    pub fn has_open_settings(self) -> bool {
        self.abi_version >= 2
    }

    fn shift(self, setting: Setting) -> u32 {
        if setting == Setting::Xnack { 8 } else { 9 + u32::from(self.has_open_settings()) }
    }

    /// `target` with the settings of this header.
    pub fn settle(self, target: Target) -> Target {
        Setting::OF_ID.into_iter().fold(target, |target, setting| {
            let bits = self.flags >> self.shift(setting);
            let is_chosen = if self.has_open_settings() { bits & 2 != 0 } else { bits & 1 == 0 };
            target.with_setting(setting, is_chosen.then_some(bits & 1 != 0))
        })
    }

    /// The operand of `.amdgcn_target`.
    pub fn target_id(self, target: Target) -> String {
        let id = if self.os() == Os::Hsa { target.id() } else { target.processor().name().into() };
        format!("{}--{id}", self.os().triple())
    }
}
