/** The names in a rule, and what to do about a rule that cannot be read. */

export const facts = {
  amount: "`amount` 是这次调用要退的金额。可以精确到分，例如 9.99。",
  paid: "`paid` 是客户为订单支付的金额。",
  refunded: "`refunded` 是之前的调用已为这个订单退回的金额。",
  order: "`order` 是订单号。",
  owner: "`owner` 是下单客户的编号。",
  customer: "`customer` 是当前登录客户的编号。",
};

const useOneOf = (names: readonly string[]): string =>
  `请使用数字，或以下名称之一：${names.join("、")}。`;

export const rule = {
  tooLong: (most: number): string => `规则太长了。最多只能写 ${most} 个字符。`,
  unknownName: (word: string, near: string | undefined, names: readonly string[]): string =>
    `无法识别“${word}”。${near ? `你是想写“${near}”吗？` : ""}${useOneOf(names)}`,
  misspeltSign: (sign: string, right: string): string => `请把“${sign}”改成“${right}”。`,
  unknownSign: (sign: string): string =>
    `规则里不能有“${sign}”。只能使用 + - > < >= <= == != ( ) and or not。`,
  badNumber: (text: string): string =>
    `不能使用“${text}”。请把数字写成 1200.50 这样，小数点前最多 9 位，小数点后最多 2 位。`,
  noValue: (names: readonly string[]): string => `缺少一个值。${useOneOf(names)}`,
  noComparison: "缺少比较。请在两个值之间加上以下符号之一：> < >= <= == !=",
  notAValue: "比较的结果不能再比较或相加。请用“and”或“or”连接两个比较。",
  unclosed: "有一个“(”没有配对。请补上“)”。",
  unopened: "有一个“)”前面没有“(”。请删掉它，或补上“(”。",
  noSign: (word: string): string => `“${word}”前面缺了东西。请在那里加上符号、“and”或“or”。`,
};
