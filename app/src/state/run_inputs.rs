//! What a run starts from. Each input is kept as it was typed, so a field, a link and an attribute hold the same text.

use crate::link::Link;
use std::rc::Rc;
use wavebits_core::analysis::{Argument, Function};
use wavebits_core::machine::{Input, Preset, Setup, parse_dimensions};
use wavebits_core::pace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputKey {
    Kernel,
    Set,
    Arguments,
    Groups,
    GroupSize,
    DynamicLds,
    MaxSteps,
    Workgroup,
    Wave,
    Format,
    /// How many instructions the wave has run, or `end` once the whole dispatch has.
    Step,
}

/// The name of each [`InputKey`] in a link.
const KEYS: [&str; 11] = [
    "kernel",
    "set",
    "args",
    "groups",
    "group-size",
    "dynamic-lds",
    "max-steps",
    "workgroup",
    "wave",
    "format",
    "step",
];

/// Patterns are filled anew at each launch, which follows every edit.
const MOST_ELEMENTS: u64 = 1 << 22;
/// All buffers are copied in one go, so that a run can go back.
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Default)]
pub struct RunInputs {
    texts: [String; KEYS.len()],
    /// Lines, from 0.
    pub breakpoints: Vec<usize>,
    /// The names and the contents that `file:NAME` stands for. No link holds them.
    pub files: Vec<(String, Rc<Vec<u8>>)>,
}

/// The arguments that the user gives, each with its index among all.
pub fn own_arguments(function: &Function) -> impl Iterator<Item = (usize, &Argument)> {
    function.arguments().iter().enumerate().filter(|(_, argument)| !argument.is_hidden())
}

/// Splits `v1=5@3` into the preset and its step.
fn timed(word: &str) -> (&str, Option<&str>) {
    word.split_once('@').map_or((word, None), |(preset, step)| (preset, Some(step)))
}

impl RunInputs {
    pub fn get(&self, key: InputKey) -> &str {
        &self.texts[key as usize]
    }

    pub fn set(&mut self, key: InputKey, text: &str) {
        self.texts[key as usize] = text.trim().into();
    }

    pub fn read(&mut self, link: &Link) {
        self.texts = KEYS.map(|key| link.get(key).unwrap_or_default().trim().into());
        let numbers = link.get("break").unwrap_or_default().split([',', ' ']);
        self.breakpoints = numbers.filter_map(|number| number.parse::<usize>().ok()?.checked_sub(1)).collect();
    }

    pub fn write(&self, link: Link) -> Link {
        let lines = Vec::from_iter(self.breakpoints.iter().map(|line| (line + 1).to_string()));
        KEYS.iter()
            .zip(&self.texts)
            .fold(link, |link, (key, text)| link.with(key, text))
            .with("break", &lines.join(","))
    }

    /// Adds a word to `set`, in place of any for the same register, lane and step.
    pub fn add_preset(&mut self, word: &str) {
        let subject = |word: &str| (word.split('=').next().map(String::from), timed(word).1.map(String::from));
        let others = self.get(InputKey::Set).split_whitespace().filter(|other| subject(other) != subject(word));
        let words = Vec::from_iter(others.chain([word])).join(" ");
        self.set(InputKey::Set, &words);
    }

    pub fn number<T: std::str::FromStr>(&self, key: InputKey) -> Result<Option<T>, String> {
        let text = self.get(key);
        let refusal = |_| format!("`{}` must be a whole number, and `{text}` is not", KEYS[key as usize]);
        (!text.is_empty()).then(|| text.parse().map_err(refusal)).transpose()
    }

    /// The text of each argument. Those that were not given have an example.
    pub fn arguments(&self, function: &Function) -> Vec<String> {
        let mut texts = Vec::from_iter(self.get(InputKey::Arguments).split_whitespace().map(String::from));
        texts.extend(own_arguments(function).skip(texts.len()).map(|(_, argument)| Input::example(argument)));
        texts
    }

    async fn argument(&self, text: &str) -> Result<Input, String> {
        let Some(name) = text.strip_prefix("file:") else { return Input::parse_paced(text).await };
        let file = self.files.iter().find(|file| file.0 == name);
        let missing = || format!("the file `{name}` is not here, since links hold no files: choose it under Launch");
        let contents = &file.ok_or_else(missing)?.1;
        check_size(contents.len())?;
        Ok(Input::Buffer(contents.to_vec()))
    }

    /// How many instructions take about as long to assemble as the buffers do to make.
    pub fn effort(&self, function: &Function) -> usize {
        let file = |name: &str| Some(self.files.iter().find(|file| file.0 == name)?.1.len() as u64);
        let effort = |text: &String| match text.split_once(':')? {
            ("file", name) => Some(file(name)? / 256),
            ("zeros", size) => Some(size.parse().unwrap_or(u64::MAX) / 256),
            _ => Some(elements(text)? / 16),
        };
        let total = self.arguments(function).iter().filter_map(effort).fold(0, u64::saturating_add);
        total.try_into().unwrap_or(usize::MAX)
    }

    /// The words of `set` that name a step, in order.
    pub fn edits(&self) -> Result<Vec<(u64, Preset)>, String> {
        let mut edits = Vec::new();
        for word in self.get(InputKey::Set).split_whitespace() {
            let (preset, Some(step)) = timed(word) else { continue };
            let step = step.parse().map_err(|_| format!("`{word}` needs the number of a step after its `@`"))?;
            edits.push((step, Preset::parse(preset)?));
        }
        Ok(edits)
    }

    pub async fn setup(&self, function: &Function) -> Result<Setup, String> {
        let dimensions = |key| Some(self.get(key)).filter(|text| !text.is_empty()).map(parse_dimensions).transpose();
        let presets = self.get(InputKey::Set).split_whitespace().filter(|word| timed(word).1.is_none());
        let arguments = self.arguments(function);
        if arguments.iter().filter_map(|text| elements(text)).fold(0, u64::saturating_add) > MOST_ELEMENTS {
            return Err(format!(
                "the patterns have over {MOST_ELEMENTS} elements: use `zeros:`, a file or the command"
            ));
        }
        let mut inputs = Vec::new();
        let mut bytes = 0;
        for text in &arguments {
            let input = self.argument(text).await?;
            bytes += if let Input::Buffer(buffer) = &input { buffer.len() } else { 0 };
            check_size(bytes)?;
            pace::pause().await;
            inputs.push(input);
        }
        Ok(Setup {
            groups: dimensions(InputKey::Groups)?,
            group_size: dimensions(InputKey::GroupSize)?,
            arguments: inputs,
            dynamic_lds: self.number(InputKey::DynamicLds)?.unwrap_or(0),
            presets: presets.map(Preset::parse).collect::<Result<_, _>>()?,
            max_steps: self.number(InputKey::MaxSteps)?,
        })
    }
}

/// The length of a pattern such as `f32[256]:index`.
fn elements(text: &str) -> Option<u64> {
    text.split_once("]:")?.0.split_once('[')?.1.parse().ok()
}

fn check_size(bytes: usize) -> Result<(), String> {
    if bytes <= MOST_BYTES {
        Ok(())
    } else {
        Err(format!("the buffers have over {} MiB: use the command", MOST_BYTES >> 20))
    }
}
