/** The words of the pipeline's panel. The names of steps and links are code, and stay as they are. */

export const pipeline = {
  again: (step: string): string => `再次执行 ${step}`,
  tool: "工具",
  silent: (links: readonly string[]): string => `不表态：${links.join("、")}`,
  marks: { passed: "通过", skipped: "跳过", asked: "已询问", stopped: "拦下", ran: "已执行" },
  verdicts: { allow: "允许", ask: "询问", deny: "拒绝", none: "不表态" },
  breakers: { off: "未启用", closed: "闭合", open: "断开", "half-open": "半开" },
};

export const purposes: Readonly<Record<string, string>> = {
  report: "记录调用",
  waiting: "让调用等人答复",
  contain: "隐藏结果中的机密",
  repetition: "发现重复的调用",
  undo: "告诉模型撤销了什么",
  secrets: "记下隐藏了哪些机密",
  markers: "检查有无已隐藏机密的标记",
  gate: "检查名称和参数",
  parseInput: "执行 schema 自带的检查",
  approval: "向人发出审批请求",
  judge: "征求各个环节的裁决",
  fallback: "改试另一个工具",
  retry: "在安全的前提下重试",
  queue: "让调用排队",
  breaker: "让故障工具歇一歇",
  rate: "限制调用频率",
  writeAhead: "先记下调用已开始",
  noteFlow: "记下不可信文本",
  results: "检查结果",
  parseResult: "对结果应用 schema",
  flow: "追踪不可信文本",
  tool_policy: "应用你的规则",
  mode: "遇到高风险工具就询问",
};
