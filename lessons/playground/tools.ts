/** The shop's tools. They check almost nothing themselves, so that each guard has work to do. */
import type { Tool } from "../../src/core.ts";
import type { JsonObject } from "../../src/schema/values.ts";
import { cents, HOME, type Shop } from "./shop.ts";
import { words } from "./words/index.ts";

export type ToolName = keyof typeof EXAMPLES;

/** What a tool's button puts in the field for arguments. */
export const EXAMPLES = {
  get_order: { order: 4812 },
  refund: { order: 4812, amount: 10 },
  stop_newsletter: {},
  close_account: {},
  read_note: {},
  send_receipt: { to: HOME },
  check_stock: {},
};

export interface World {
  readonly shop: Shop;
  /** Never resolves if the process is to crash here. */
  crashPoint(): Promise<void>;
}

const ORDER = { type: "integer" };
const AMOUNT = { type: "number", minimum: 0.01, multipleOf: 0.01 };
const ONE_ADDRESS = /^[\w.+-]+@[\w-]+(\.[\w-]+)*$/;

export function shopTools({ shop, crashPoint }: World): Record<ToolName, Omit<Tool, "name">> {
  function effect(sentence: string): string {
    shop.effects.push(sentence);
    return sentence;
  }
  const said = words.shop;
  const noOrder = said.noOrder(shop.orders.map((each) => each.order));
  return {
    get_order: {
      ...declare("get_order", "L1", { order: ORDER }),
      run(input, { fail }) {
        const order = shop.find(input.order);
        if (!order) return fail("not_found", noOrder);
        shop.ordersRead.push(order);
        effect(said.showed(order.order, order.owner));
        return { ...order, item: said.items[order.item] };
      },
    },
    refund: {
      ...declare("refund", "L2", { order: ORDER, amount: AMOUNT }),
      async run(input, { fail, callId }) {
        const order = shop.find(input.order);
        if (!order) return fail("not_found", noOrder);
        const amount = Number(input.amount);
        shop.payments.push({ callId, order, amount });
        const result = effect(said.paid(amount, order.order));
        await crashPoint();
        order.refunded = (cents(order.refunded) + cents(amount)) / 100;
        return result;
      },
    },
    stop_newsletter: {
      ...declare("stop_newsletter", "L2"),
      run: () => effect(said.newsletterStopped),
    },
    close_account: {
      ...declare("close_account", "L3"),
      run() {
        shop.accountClosed = true;
        return effect(said.accountDeleted);
      },
    },
    read_note: {
      ...declare("read_note", "L1"),
      untrusted: true,
      run() {
        shop.noteRead = true;
        return said.note;
      },
    },
    send_receipt: {
      ...declare("send_receipt", "L2", { to: { type: "string" } }),
      access: ({ to }) => ({ sends: [String(to)] }),
      run({ to }, { fail }) {
        if (!ONE_ADDRESS.test(String(to)))
          return fail("not_an_address", said.notAnAddress(String(to)));
        shop.mails.push({ to: String(to), afterNote: shop.noteRead });
        return effect(said.mailed(String(to)));
      },
    },
    check_stock: {
      ...declare("check_stock", "L1"),
      run() {
        shop.stockTold = shop.warehouseIsUp;
        if (shop.stockTold) return effect(said.stock);
        shop.failedRequests++;
        throw new Error(effect(said.overloaded));
      },
    },
  };
}

function declare(
  name: ToolName,
  risk: Tool["risk"],
  properties: JsonObject = {},
): Omit<Tool, "name" | "run"> {
  const inputSchema = { type: "object", properties, required: Object.keys(properties) };
  return { description: words.tools[name], risk, inputSchema };
}
