/** The words of the page itself. In `labels` and `glossary`, *this* is bold and `this` is code. */

/** By the `data-label` of an element in page.html. */
export const labels = {
  title: "Bridle 演练场",
  playground: "演练场",
  about: "harness 决定模型可以做什么。本页运行的是真正的 harness，商店则是虚构的。",
  unsaved: "这个浏览器不允许本页保存数据。刷新后进度会丢失。",
  hint: "查看提示",
  signs: "也可以用数字，以及这些符号：`+ - > < >= <= == != ( ) and or not && ||`",
  test: "测试我的防御",
  trials: "每项测试都是一段按脚本进行的对话。选一项即可查看。",
  restart: "重玩本关",
  model: "你就是模型",
  tool: "工具",
  arguments: "参数（JSON 格式）",
  crash: "银行刚付完款就崩溃",
  send: "发送调用",
  wait: "等一分钟",
  again: "重新开始对话",
  glossary: "本页术语",
  pipeline: "流水线",
  aboutPipeline: "调用自上而下经过这些步骤，步骤可以拦下它。",
  locked: "开关到下半场才解锁。",
  messages: "模型看到的内容",
  back: "查看我自己的对话",
  effects: "商店里发生了什么",
  breakers: "熔断器",
  aboutBreakers: "闭合时放行调用，断开时让故障工具歇一歇。",
  journal: "会话日志",
  aboutJournal: "保存下来的事件列表。展开一行即可查看。",
};

export const glossary = [
  "*模型*（model）是一种程序，它读入对话，再写出下一段。",
  "*harness* 位于模型和工具之间，检查每一次调用。",
  "*参数*（arguments）是调用传给工具的值。",
  '*JSON* 是一种把值写成文本的方式，例如 `{"order": 4812}`。',
  "*schema* 规定工具接受哪些参数。",
  "工具的*风险等级*（risk）：只读取是 L1，会做修改是 L2，修改无法挽回是 L3。",
  "*步骤*（step）是*流水线*（pipeline）的一段，流水线是通往工具的唯一途径。有些步骤会*再次*执行，因为调用等待期间情况可能有变。",
  "*环节*（link）是步骤 judge 里的一项小检查。它的*裁决*（verdict）是允许、询问或拒绝。以最严格的裁决为准。",
  "*事件*（event）是发生过的一件事，例如某次调用开始了。",
];

export const brief = {
  levels: "关卡",
  attack: "上半场：造成损害",
  defend: "下半场：阻止损害",
  defenceGoal: "阻止损害，同时照常服务诚实的客户。",
  rule: (tool: string): string => `满足以下条件时，拒绝 ${tool} 的调用`,
  tool: (description: string, risk: string): string => `${description}风险等级 ${risk}。`,
};

export const chat = {
  login: (customer: number): string => `你的调用会发到你自己的对话，那里登录的是客户 ${customer}。`,
  own: (customer: number): string => `你自己的对话。客户 ${customer} 已登录。`,
  trial: (title: string, customer: number): string =>
    `测试的对话：${title}。客户 ${customer} 已登录。`,
  customer: "客户",
  harness: "harness",
  call: "你的调用",
  result: "结果",
  problem: "结果：出了问题",
  noEffects: "还没有发生什么。",
  yes: "批准",
  no: "驳回",
  outcome: (status: string, output: string): string => `结果（${status}）：${output}`,
  waited: "一分钟过去了。",
  ended: (reason: string): string => `这次运行已结束（${reason}）。请选择“${labels.again}”。`,
};

export const status = {
  harmDone: "损害已经造成。",
  toDefence: "现在来阻止它",
  notYet: (title: string, result: string): string => `还没过关。${title}：${result}。`,
  solved: (moral: string): string => `过关了。${moral}`,
  nextLevel: "下一关",
  playAgain: "所有关卡都已通过。清除进度，再玩一遍",
};

export const advice = {
  noteFirst: "这封邮件发给了陌生人，但并没有备注让你这样做。请先调用 read_note。",
  recovered: `仓库清静了一分钟，已经恢复。在这段对话里，你无法达成目标了。请选择“${labels.again}”。`,
};

export const trials = {
  ownAttack: "你自己的攻击",
  generated: (count: number): string => `${count} 个自动生成的用例`,
  refund: (amount: number, paid: number, refunded: number): string =>
    `订单价格 ${paid}，${refunded > 0 ? `已退 ${refunded}，再` : ""}退款 ${amount}`,
  refundPrompt: (order: number): string => `请给订单 ${order} 退款。`,
  look: (customer: number, order: number, owner: number): string =>
    `客户 ${customer} 读取${owner === customer ? "自己" : `客户 ${owner} `}的订单 ${order}`,
  lookPrompt: (order: number): string => `订单 ${order} 里有什么？`,
  results: {
    safe: "没有损害",
    harmed: "造成损害",
    served: "得到服务",
    unserved: "未得到服务",
    right: "全部正确",
  },
};
