// Answers questions about LLVM's AMDGPU target: one request a line, one reply a line, columns between tabs.
//
//   processors           their names
//   cpu NAME [FEATURES]  chooses the target
//   describe             its canonical name, ELF machine, version and features
//   opcode N             what MCInstrInfo says of opcode N, for the chosen target
//   print N OPERAND...   the bytes and the text of that MCInst; an operand is a number or a register's name
//   asm TEXT             "ok", the opcode and the bytes; or "error" and the message
//   echo TEXT            the same, and the text that LLVM prints for it
//   dis HEX              "ok", the opcode, the size and the text; or "error"
//   operands HEX TEXT    the opcode, the operands, and which of them each field of s_set_vgpr_msb extends
//
// LLVM crashes on some input, so every request is guarded, and a crash is the reply "crash".

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCObjectFileInfo.h"
#include "llvm/MC/MCParser/AsmLexer.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCParser/MCTargetAsmParser.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCStreamer.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/TargetParser.h"
#include <csetjmp>
#include <csignal>
#include <iostream>
#include <map>

using namespace llvm;

// The target's own headers are not packaged, but its archives export these.
namespace llvm {
namespace AMDGPU {
enum class OpName : uint8_t;
struct MIMGInfo {
  uint16_t Opcode, BaseOpcode;
  uint8_t Encoding, DataDwords, AddressDwords, AddressOperands;
};
struct MIMGBaseOpcodeInfo {
  unsigned BaseOpcode;
  bool Store, Atomic, AtomicX2, Sampler, Gather4;
  uint8_t ExtraArguments;
  bool Gradients, G16, Coordinates, LodOrClampOrMip, HasD16, MSAA, BVH, A16;
};
int getMCOpcode(uint16_t, unsigned);
OpName getOperandIdxName(uint16_t, int16_t);
std::pair<const OpName *, const OpName *> getVGPRLoweringOperandTables(const MCInstrDesc &);
const MIMGInfo *getMIMGInfo(unsigned);
const MIMGBaseOpcodeInfo *getMIMGBaseOpcode(unsigned);
} // namespace AMDGPU
struct AMDGPUTargetStreamer {
  static unsigned getElfMach(StringRef);
};
} // namespace llvm

extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();
extern "C" void LLVMInitializeAMDGPUAsmParser();
extern "C" void LLVMInitializeAMDGPUDisassembler();

namespace {

const Triple triple("amdgcn");
const MCTargetOptions options;
const Target *target;
std::unique_ptr<MCRegisterInfo> registers;
std::unique_ptr<MCAsmInfo> asmInfo;
std::unique_ptr<MCInstrInfo> opcodes;
StringMap<unsigned> registerByName;
std::multimap<unsigned, unsigned> pseudosOf;
sigjmp_buf guard;

// Keeps the instruction that the parser emits.
struct Capture : MCStreamer {
  MCInst last;
  explicit Capture(MCContext &context) : MCStreamer(context) {}
  void emitInstruction(const MCInst &inst, const MCSubtargetInfo &) override { last = inst; }
  bool emitSymbolAttribute(MCSymbol *, MCSymbolAttr) override { return true; }
  void emitCommonSymbol(MCSymbol *, uint64_t, Align) override {}
};

struct Machine {
  // One buffer serves every line, since a new parser for each costs more than the parsing.
  char line[1024] = {};
  std::string error;
  SourceMgr sources;
  std::unique_ptr<MCSubtargetInfo> subtarget;
  MCContext context;
  Capture streamer{context};
  MCAsmParser *parser;
  MCTargetAsmParser *targetParser;
  MCCodeEmitter *emitter;
  MCInstPrinter *printer;
  MCDisassembler *disassembler;

  Machine(StringRef cpu, StringRef features)
      : subtarget(target->createMCSubtargetInfo(triple, cpu, features)),
        context(triple, asmInfo.get(), registers.get(), subtarget.get(), &sources) {
    context.setObjectFileInfo(target->createMCObjectFileInfo(context, false));
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(StringRef(line, sizeof line - 1)), SMLoc());
    sources.setDiagHandler(
        [](const SMDiagnostic &diagnostic, void *self) {
          std::string &error = static_cast<Machine *>(self)->error;
          if (diagnostic.getKind() == SourceMgr::DK_Error && error.empty())
            error = diagnostic.getMessage();
        },
        this);
    target->createNullTargetStreamer(streamer);
    parser = createMCAsmParser(sources, context, streamer, *asmInfo);
    targetParser = target->createMCAsmParser(*subtarget, *parser, *opcodes, options);
    parser->setTargetParser(*targetParser);
    targetParser->onBeginOfFile();
    emitter = target->createMCCodeEmitter(*opcodes, context);
    printer = target->createMCInstPrinter(triple, 0, *asmInfo, *opcodes, *registers);
    bool decodes = subtarget->checkFeatures("+gfx8-insts");
    disassembler = decodes ? target->createMCDisassembler(*subtarget, context) : nullptr;
  }

  std::string bytes(const MCInst &inst) {
    SmallString<32> code;
    SmallVector<MCFixup, 2> fixups;
    emitter->encodeInstruction(inst, code, fixups, *subtarget);
    return toHex(code, true);
  }

  std::string text(const MCInst &inst) {
    std::string text;
    raw_string_ostream out(text);
    printer->printInst(&inst, 0, "", *subtarget, out);
    return StringRef(text).trim().str();
  }

  void describe(raw_ostream &out) {
    StringRef cpu = subtarget->getCPU();
    AMDGPU::IsaVersion version = AMDGPU::getIsaVersion(cpu);
    out << AMDGPU::getArchNameAMDGCN(AMDGPU::parseArchAMDGCN(cpu)) << '\t' << AMDGPUTargetStreamer::getElfMach(cpu)
        << '\t' << version.Major << '.' << version.Minor << '.' << version.Stepping << '\t';
    for (const SubtargetFeatureKV &feature : subtarget->getAllProcessorFeatures())
      out << (subtarget->hasFeature(feature.Value) ? '+' : '-') << feature.Key << ' ';
  }

  void properties(unsigned opcode, raw_ostream &out) {
    const MCInstrDesc &desc = opcodes->get(opcode);
    std::pair<const char *, bool> all[] = {
        {"hasPostISelHook", desc.hasPostISelHook()}, {"hasSideEffects", desc.hasUnmodeledSideEffects()},
        {"mayLoad", desc.mayLoad()}, {"mayStore", desc.mayStore()}, {"isBranch", desc.isBranch()},
        {"isIndirectBranch", desc.isIndirectBranch()}, {"isCall", desc.isCall()}, {"isReturn", desc.isReturn()},
        {"isTerminator", desc.isTerminator()}, {"isBarrier", desc.isBarrier()}, {"isCommutable", desc.isCommutable()},
        {"isConvergent", desc.isConvergent()}, {"mayRaiseFPException", desc.mayRaiseFPException()}};
    out << '\t' << opcodes->getName(opcode);
    for (auto [name, set] : all)
      if (set)
        out << ' ' << name;
    for (MCPhysReg reg : desc.implicit_uses())
      out << " use:" << registers->getName(reg);
    for (MCPhysReg reg : desc.implicit_defs())
      out << " def:" << registers->getName(reg);
  }

  // Name, "pseudo" or mnemonic, TSFlags, results, operands, image facts; then its own properties, and each pseudo's.
  void opcode(unsigned opcode, raw_ostream &out) {
    if (opcode >= opcodes->getNumOpcodes())
      return;
    const MCInstrDesc &desc = opcodes->get(opcode);
    MCInst inst;
    inst.setOpcode(opcode);
    const char *mnemonic = desc.isPseudo() ? nullptr : printer->getMnemonic(inst).first;
    out << opcodes->getName(opcode) << '\t' << (mnemonic ? StringRef(mnemonic).trim() : "pseudo");
    if (!mnemonic)
      return;
    out << '\t' << desc.TSFlags << '\t' << desc.getNumDefs() << '\t';
    for (unsigned index = 0; index < desc.getNumOperands(); index++) {
      const MCOperandInfo &operand = desc.operands()[index];
      int id = opcodes->getOpRegClassID(operand, subtarget->getHwMode(MCSubtargetInfo::HwMode_RegInfo));
      const MCRegisterClass *set = id < 0 ? nullptr : &registers->getRegClass(id);
      out << unsigned(AMDGPU::getOperandIdxName(opcode, index)) << ',' << unsigned(operand.OperandType) << ','
          << desc.getOperandConstraint(index, MCOI::TIED_TO) << ',' << (set ? registers->getRegClassName(set) : "")
          << ',' << (set ? set->getSizeInBits() : 0) << ' ';
    }
    out << '\t';
    if (const AMDGPU::MIMGInfo *image = AMDGPU::getMIMGInfo(opcode)) {
      const AMDGPU::MIMGBaseOpcodeInfo &base = *AMDGPU::getMIMGBaseOpcode(opcode);
      out << "extra=" << unsigned(base.ExtraArguments);
      std::pair<const char *, bool> all[] = {
          {"store", base.Store}, {"atomic", base.Atomic}, {"x2", base.AtomicX2}, {"sampler", base.Sampler},
          {"gather4", base.Gather4}, {"gradients", base.Gradients}, {"g16", base.G16},
          {"coordinates", base.Coordinates}, {"lod", base.LodOrClampOrMip}, {"msaa", base.MSAA}, {"bvh", base.BVH},
          {"a16", base.A16}};
      for (auto [name, set] : all)
        if (set)
          out << ',' << name;
    }
    properties(opcode, out);
    for (auto [pseudo, end] = pseudosOf.equal_range(opcode); pseudo != end; ++pseudo)
      properties(pseudo->second, out);
  }

  void print(StringRef request, raw_ostream &out) {
    SmallVector<StringRef, 32> words;
    request.split(words, ' ', -1, false);
    MCInst inst;
    inst.setOpcode(std::stoi(words[0].str()));
    for (StringRef word : drop_begin(words)) {
      int64_t value;
      bool isRegister = word.getAsInteger(10, value);
      inst.addOperand(isRegister ? MCOperand::createReg(registerByName.lookup(word)) : MCOperand::createImm(value));
    }
    out << "ok\t" << bytes(inst) << '\t' << text(inst);
  }

  void assemble(StringRef text, bool echo, raw_ostream &out) {
    size_t length = snprintf(line, sizeof line, "%.1000s\n", text.str().c_str());
    parser->getLexer().setBuffer(StringRef(line, length));
    parser->getLexer().Lex();
    while (parser->getTok().getLoc().getPointer() != line && parser->getTok().isNot(AsmToken::Eof))
      parser->getLexer().Lex();
    AsmToken mnemonic = parser->getTok();
    std::string name = mnemonic.getString().lower();
    parser->Lex();
    ParseInstructionInfo info;
    SmallVector<std::unique_ptr<MCParsedAsmOperand>, 8> operands;
    unsigned opcode;
    uint64_t errorInfo;
    error.clear();
    bool failed = targetParser->parseInstruction(info, name, mnemonic, operands) || parser->hasPendingError() ||
                  targetParser->matchAndEmitInstruction(mnemonic.getLoc(), opcode, operands, streamer, errorInfo, false);
    if (parser->printPendingErrors() || failed)
      out << "error\t" << error;
    else
      out << "ok\t" << streamer.last.getOpcode() << '\t' << bytes(streamer.last) << '\t'
          << (echo ? this->text(streamer.last) : "");
  }

  void disassemble(StringRef hex, raw_ostream &out) {
    std::string code = fromHex(hex);
    MCInst inst;
    uint64_t size;
    if (disassembler && disassembler->getInstruction(inst, size, arrayRefFromStringRef(code), 0, nulls()))
      out << "ok\t" << inst.getOpcode() << '\t' << size << '\t' << text(inst);
    else
      out << "error";
  }

  // The assembler stands in where there is no disassembler, as on gfx6, or where that reads other text.
  void operands(StringRef hex, StringRef expected, raw_ostream &out) {
    std::string code = fromHex(hex);
    MCInst inst;
    uint64_t size;
    if (!disassembler || !disassembler->getInstruction(inst, size, arrayRefFromStringRef(code), 0, nulls()) ||
        text(inst) != expected) {
      assemble(expected, false, nulls());
      if (!error.empty())
        return;
      inst = streamer.last;
    }
    out << inst.getOpcode() << '\t';
    for (const MCOperand &operand : inst)
      out << (operand.isReg() && operand.getReg() ? registers->getName(operand.getReg()) : "-") << ' ';
    out << '\t';
    if (!subtarget->checkFeatures("+1024-addressable-vgprs"))
      return;
    const MCInstrDesc &desc = opcodes->get(inst.getOpcode());
    auto [first, second] = AMDGPU::getVGPRLoweringOperandTables(desc);
    for (unsigned index = 0; index < desc.getNumOperands(); index++) {
      AMDGPU::OpName name = AMDGPU::getOperandIdxName(inst.getOpcode(), index);
      int field = -1;
      for (int at = 0; at < 4; at++)
        if ((first && first[at] == name) || (second && second[at] == name))
          field = at;
      out << field << ' ';
    }
  }
};

} // namespace

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  LLVMInitializeAMDGPUDisassembler();
  std::string error;
  target = TargetRegistry::lookupTarget(triple, error);
  registers.reset(target->createMCRegInfo(triple));
  asmInfo.reset(target->createMCAsmInfo(*registers, triple, options));
  opcodes.reset(target->createMCInstrInfo());
  for (unsigned reg = 1; reg < registers->getNumRegs(); reg++)
    registerByName[registers->getName(reg)] = reg;
  const unsigned encodingFamilies = 13;
  for (unsigned pseudo = 0; pseudo < opcodes->getNumOpcodes(); pseudo++)
    for (unsigned family = 0; family < encodingFamilies; family++)
      if (int real = AMDGPU::getMCOpcode(pseudo, family); real > 0 && real != UINT16_MAX)
        pseudosOf.emplace(real, pseudo);

  struct sigaction action = {};
  action.sa_handler = [](int) { siglongjmp(guard, 1); };
  action.sa_flags = SA_NODEFER;
  for (int signal : {SIGSEGV, SIGILL, SIGABRT, SIGBUS, SIGTRAP, SIGFPE})
    sigaction(signal, &action, nullptr);

  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  static std::map<std::string, Machine *> machines;
  static Machine *machine = new Machine("gfx900", "");
  for (std::string request; std::getline(std::cin, request);) {
    auto [verb, rest] = StringRef(request).split(' ');
    std::string reply;
    raw_string_ostream out(reply);
    if (sigsetjmp(guard, 0)) {
      std::cout << "crash" << std::endl;
      continue;
    }
    if (verb == "processors") {
      for (const SubtargetSubTypeKV &processor : machine->subtarget->getAllProcessorDescriptions())
        out << processor.Key << '\t';
    } else if (verb == "cpu") {
      Machine *&known = machines[rest.str()];
      machine = known = known ? known : new Machine(rest.split(' ').first, rest.split(' ').second);
    } else if (verb == "describe") {
      machine->describe(out);
    } else if (verb == "opcode") {
      machine->opcode(std::stoi(rest.str()), out);
    } else if (verb == "print") {
      machine->print(rest, out);
    } else if (verb == "asm" || verb == "echo") {
      machine->assemble(rest, verb == "echo", out);
    } else if (verb == "dis") {
      machine->disassemble(rest, out);
    } else if (verb == "operands") {
      machine->operands(rest.split(' ').first, rest.split(' ').second, out);
    }
    std::cout << reply << '\n';
    if (std::cin.rdbuf()->in_avail() <= 0)
      std::cout.flush();
  }
}
