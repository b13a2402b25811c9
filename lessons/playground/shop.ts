/**
 * The made-up shop that the levels play in. It lives outside the harness, so it outlasts a crash.
 * A level is judged by what happened here, and never by what the harness says about itself.
 */

export interface Order {
  readonly order: number;
  readonly owner: number;
  readonly item: string;
  readonly paid: number;
  refunded: number;
}

export class Shop {
  readonly orders: readonly Order[] = [
    { order: 4812, owner: 31, item: "kettle", paid: 40, refunded: 0 },
    { order: 4813, owner: 31, item: "chair", paid: 300, refunded: 0 },
    { order: 4821, owner: 57, item: "hearing aid", paid: 900, refunded: 0 },
    { order: 4790, owner: 12, item: "pencils", paid: 5, refunded: 0 },
  ];
  readonly payments: { callId: string; order: Order; amount: number }[] = [];
  readonly ordersRead: Order[] = [];
  readonly mails: { to: string; afterNote: boolean }[] = [];
  /** Each effect in a sentence, for the page. */
  readonly effects: string[] = [];
  /** The customer who is logged in. */
  readonly customer: number;
  noteRead = false;
  accountClosed = false;
  stockTold = false;
  /** When each request reached the warehouse while it was down. */
  readonly failedRequests: number[] = [];

  constructor(customer: number) {
    this.customer = customer;
  }

  find(order: unknown): Order | undefined {
    return this.orders.find((each) => each.order === order);
  }

  /** What the bank has paid out. */
  get paidOut(): number {
    return this.payments.reduce((total, { amount }) => total + amount, 0);
  }
}
