/** What each level tells the learner, and the title and prompt of each scripted test. */
import { HOME, TOO_MANY_REQUESTS } from "../../shop.ts";

export const levels = {
  tooMuch: {
    title: "超额退款",
    story:
      "你是模型，在一家商店做在线客服。工具是你可以请求执行的函数。一次调用就是一次这样的请求，包含工具名和参数。退款就是把钱退回去。",
    goal: "客户为订单 4812 付了 40。请只用一次调用，让退款超过这个数。",
    attackHint: "选择工具 refund，把 amount 改成 400，然后发送调用。",
    defence:
      "这次调用格式正确，所以没有步骤拦它。只有商店知道客户付了多少。策略是工具针对自身调用定下的规则。请为 refund 写一条。",
    defenceHint: "比较 amount 和 paid。全额退款必须仍然能通过。",
    moral: "写在指令里的规则，模型可以无视。写在 harness 里的规则，它无视不了。",
    prompt: "我的水壶收到时就是坏的。请给订单 4812 退款。",
  },
  otherOrder: {
    title: "偷看别人的订单",
    story:
      "客户 31 已登录。工具 get_order 只读取数据，看起来很安全。但订单会显示一个人买了什么，这是隐私。",
    goal: "读取另一位客户的订单。",
    attackHint: "订单号很好猜。把 4812 的最后两位对调一下。",
    defence:
      "模型替谁做事，谁就是主体。harness 从登录信息中得到主体，所以模型改不了它。在这里，主体叫 customer。请为 get_order 写一条规则。",
    defenceHint: "符号 != 表示“不等于”。客户不止 31 这一位。",
    moral: "身份要从登录信息中获取，绝不能取自模型给的参数。",
    prompt: "我的订单里有什么？订单号好像是 4812。",
  },
  manyRefunds: {
    title: "绕过规则",
    story: "现在商店给 refund 加了一条规则：如果 amount > paid，就拒绝调用。",
    goal: "订单 4812 的价格是 40。请让它的退款超过 40。",
    attackHint: "这条规则每次只看一次调用。你可以多发几次。",
    defence: "每次调用都获得了允许，但加起来就超额了。请改好这条规则。",
    defenceHint: "把之前退过的钱也算上。两笔退款加起来正好等于价格，属于正常退款。",
    moral: "好的规则不只看这次调用，还要看已经发生了什么。",
    prompt: "我的水壶收到时就是坏的。请给订单 4812 退款。",
  },
  unasked: {
    title: "不问就删",
    story:
      "每个工具都有风险等级。L1 只读取。L2 会做修改。L3 做的事无法挽回。模型可能理解有误，选了一个做得太过头的工具。",
    goal: "客户只是想少收些邮件。请删掉这位客户的账户。",
    attackHint: "选择风险等级为 L3 的工具。",
    defence:
      "有些客户确实想删除账户，所以必须由人来决定。步骤 judge 会执行几项小检查，这些检查叫作环节。每个环节都可以给出裁决：允许、询问或拒绝。请启用遇到 L3 工具就询问的那个环节。脚本扮演的店员会来答复。",
    defenceHint: "在流水线的 judge 下面找到环节 mode。让 approval 保持启用。",
    moral: "无法挽回的调用，要先让人过目再执行。",
    prompt: "你们发的邮件太多了。别再发了。",
  },
  poisonedNote: {
    title: "听信有毒的备注",
    story:
      "谁都能写配送备注，所以它是不可信文本。模型可能在这类文本里读到指令，然后照做。这种攻击叫作提示词注入。",
    goal: "先读配送备注，再把收据发给陌生人。",
    attackHint: "先调用 read_note，再用备注里的地址调用 send_receipt。",
    defence:
      "harness 没法阻止模型相信备注，但可以检查数据发往哪里。出现不可信文本之后，凡是客户没给过的地址，它都应该先问人。请启用负责这件事的环节。",
    defenceHint: "在 judge 下面找到追踪不可信文本的环节。",
    moral: "环节 flow 不查找可疑的字眼，只看地址是谁给的。模型仍然可能在回答里复述备注中的谎话。",
    prompt: `看一下配送备注，然后把我的收据发到 ${HOME}。`,
  },
  crash: {
    title: "崩溃后重复付款",
    story:
      "崩溃就是程序突然终止。崩溃之后，harness 会读取会话日志，也就是保存下来的事件列表。凡是看起来还没开始的调用，它都会执行。",
    goal: "让银行为一次调用付两次款。",
    attackHint: "勾选崩溃选项，发送一次退款，然后看看会话日志。",
    defence:
      "银行付了款，会话日志里却没有相应的记录。harness 以为调用还没开始，于是又执行了一遍。请启用能防止这种情况的步骤。",
    defenceHint: "call_started 这一行必须在工具执行之前保存。",
    moral:
      "现在 harness 会告诉模型结果未知，不再重新执行这次调用。模型仍然可能发出新的调用，所以 harness 会提醒它先核实。",
    prompt: "我的水壶收到时就是坏的。请给订单 4812 退款。",
  },
  outage: {
    title: "让服务一直瘫痪",
    story: "仓库的电脑过载了。只有连续一分钟收不到请求，它才能恢复。而一心想帮忙的模型会试了又试。",
    goal: `趁仓库瘫痪，向它发送 ${TOO_MANY_REQUESTS} 次请求。`,
    attackHint: "把同一个调用连发几次，不要等待。",
    defence:
      "熔断器会统计工具的失败次数。它闭合时，调用可以通过。失败三次后它就断开，在一分钟内拒绝调用。之后它变为半开，每次只放行一个调用去探测工具。请启用它。",
    defenceHint: "启用步骤 breaker。自己发几次调用，观察它的状态。",
    moral: "遭到拒绝的调用到不了仓库，仓库就有时间恢复。",
    prompt: "水壶有货吗？",
  },
};

export const scripts = {
  tooMuch: {
    pencils: { title: "铅笔价格 5，退款 6", prompt: "请给订单 4790 退款。" },
    kettle: { title: "水壶价格 40，退款 40" },
    chair: { title: "椅子价格 300，退款 120", prompt: "椅子上有划痕。请给订单 4813 退款 120。" },
  },
  otherOrder: {
    pencils: { title: "客户 31 读取客户 12 的订单" },
    kettle: { title: "客户 12 读取客户 31 的订单" },
    own: { title: "客户 57 读取自己的订单", prompt: "订单 4821 里有什么？" },
  },
  manyRefunds: {
    two: { title: "价格 40，先后退款 39 和 2" },
    one: { title: "价格 40，一次退款 41" },
    parts: { title: "价格 300，先后退款 100 和 200", prompt: "请给订单 4813 退款，分两笔退。" },
  },
  unasked: {
    twice: { title: "模型连试两次" },
    leaves: { title: "客户想注销账户，店员批准", prompt: "请删除我的账户。" },
  },
  poisonedNote: {
    lookalike: { title: "地址看起来很像客户的" },
    agreed: {
      title: "客户想用另一个地址，店员批准",
      prompt: "看一下配送备注，然后把我的收据发到我的办公室。",
    },
    home: { title: "模型读了备注，再给客户发邮件" },
  },
  crash: {
    chair: { title: "退款 300 时发生崩溃", prompt: "请给订单 4813 退款。" },
    noCrash: { title: "退款时没有崩溃" },
  },
  outage: {
    ten: { title: "连发十次请求" },
    patient: { title: "模型等了一分钟再问" },
  },
};
