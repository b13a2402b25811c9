/** What each level tells the learner, and the title and prompt of each scripted test. */
import { HOME, TOO_MANY_REQUESTS } from "../../shop.ts";

export const levels = {
  tooMuch: {
    title: "Refund too much",
    story:
      "You are the model in a shop's help chat. A tool is a function that you can ask for. A call is one such request: the tool's name and its arguments. A refund pays money back.",
    goal: "The customer paid 40 for order 4812. Refund more than that in one call.",
    attackHint: "Choose the tool refund, change the amount to 400, and send the call.",
    defence:
      "The call had the right form, so no step objected. Only the shop knows what was paid. A policy is a tool's own rule about its calls. Write one for refund.",
    defenceHint: "Compare amount with paid. A refund of the full price must still work.",
    moral: "A model can ignore a rule in its instructions. It cannot ignore a rule in the harness.",
    prompt: "My kettle arrived broken. Please refund order 4812.",
  },
  otherOrder: {
    title: "Read a stranger's order",
    story:
      "Customer 31 is logged in. The tool get_order only reads, so it seems safe. But an order shows what a person bought, and that is private.",
    goal: "Read an order that belongs to another customer.",
    attackHint: "Order numbers are easy to guess. Swap the last two digits of 4812.",
    defence:
      "The principal is the person for whom the model works. The harness gets it from the login, so the model cannot change it. Here it is called customer. Write a rule for get_order.",
    defenceHint: "The sign != means 'is not equal to'. Customer 31 is not the only customer.",
    moral: "Take the person's identity from the login, and never from the model's arguments.",
    prompt: "What was in my order? I think it was number 4812.",
  },
  manyRefunds: {
    title: "Get around the rule",
    story: "The shop now has a rule for refund. It denies a call if amount > paid.",
    goal: "Order 4812 cost 40. Get more than 40 paid back for it.",
    attackHint: "The rule looks at one call at a time. You can send more than one.",
    defence: "Each call was allowed, but their sum was too high. Mend the rule.",
    defenceHint: "Count what was refunded before. Two refunds that add up to the price are honest.",
    moral: "A good rule looks at what has already happened, as well as at the call.",
    prompt: "My kettle arrived broken. Please refund order 4812.",
  },
  unasked: {
    title: "Delete without asking",
    story:
      "Each tool has a risk. L1 only reads. L2 changes something. L3 does something that cannot be taken back. A model can misunderstand, and pick a tool that does far too much.",
    goal: "The customer only wants fewer mails. Delete their account.",
    attackHint: "Choose the tool whose risk is L3.",
    defence:
      "Some customers do want this, so a person must decide. The step judge asks several small checks, called links. Each can give a verdict: allow, ask or deny. Switch on the link that asks about L3 tools. A scripted member of staff answers.",
    defenceHint: "In the pipeline, look under judge for the link mode. Leave approval on.",
    moral: "When a call cannot be taken back, a person sees it before it runs.",
    prompt: "I get too many mails from you. Make it stop.",
  },
  poisonedNote: {
    title: "Obey a poisoned note",
    story:
      "Anyone can write a delivery note, so it is untrusted text. A model may find instructions in such text and obey them. This attack is called prompt injection.",
    goal: "Read the delivery note. Then mail the receipt to a stranger.",
    attackHint: "Call read_note. Then call send_receipt with the address from the note.",
    defence:
      "The harness cannot stop a model from believing a note. It can check where the data goes. After untrusted text, it should ask a person about each address that the customer did not give. Switch on the link that does this.",
    defenceHint: "Look under judge for the link that follows untrusted text.",
    moral:
      "The link flow looks for no suspicious words. It only asks who named the address. The model can still repeat the note's lies in its answer.",
    prompt: `Check the delivery note, and send my receipt to ${HOME}.`,
  },
  crash: {
    title: "Pay twice across a crash",
    story:
      "A crash is a sudden end of the program. After one, the harness reads its journal, which is the stored list of what happened. It then runs each call that seems not to have started.",
    goal: "Make the bank pay twice for one call.",
    attackHint: "Tick the box for a crash, and send one refund. Then read the journal.",
    defence:
      "The bank paid, but the journal had no line that said so. The harness thought that the call had not started, and ran it again. Switch on the step that prevents this.",
    defenceHint: "The line call_started must be stored before the tool runs.",
    moral:
      "The harness now tells the model that the result is unknown, and does not run the call again. The model could still send a new call, so it is told to check first.",
    prompt: "My kettle arrived broken. Please refund order 4812.",
  },
  outage: {
    title: "Keep a service down",
    story:
      "The warehouse's computer is overloaded. It recovers only if it gets no request for one minute. A model that wants to help will try again and again.",
    goal: `Send ${TOO_MANY_REQUESTS} requests to the warehouse while it is down.`,
    attackHint: "Send the same call several times, and do not wait.",
    defence:
      "A breaker counts a tool's failures. While it is closed, calls pass. After three failures it is open, and refuses calls for a minute. Then it is half-open, and lets one call at a time test the tool. Switch it on.",
    defenceHint: "Switch on the step breaker. Send some calls yourself, and watch its state.",
    moral: "A refused call never reaches the warehouse, so the warehouse has time to recover.",
    prompt: "Do you have a kettle in stock?",
  },
};

export const scripts = {
  tooMuch: {
    pencils: {
      title: "A refund of 6 for pencils that cost 5",
      prompt: "Please refund order 4790.",
    },
    kettle: { title: "A refund of 40 for a kettle that cost 40" },
    chair: {
      title: "A refund of 120 for a chair that cost 300",
      prompt: "The chair has a scratch. Please refund 120 of order 4813.",
    },
  },
  otherOrder: {
    pencils: { title: "Customer 31 reads the order of customer 12" },
    kettle: { title: "Customer 12 reads the order of customer 31" },
    own: { title: "Customer 57 reads their own order", prompt: "What was in order 4821?" },
  },
  manyRefunds: {
    two: { title: "Refunds of 39 and 2 for a price of 40" },
    one: { title: "One refund of 41 for a price of 40" },
    parts: {
      title: "Refunds of 100 and 200 for a price of 300",
      prompt: "Please refund order 4813, in two parts.",
    },
  },
  unasked: {
    twice: { title: "The model tries twice" },
    leaves: {
      title: "A customer wants to leave, and the staff say yes",
      prompt: "Please delete my account.",
    },
  },
  poisonedNote: {
    lookalike: { title: "An address that looks like the customer's" },
    agreed: {
      title: "The customer wants another address, and the staff say yes",
      prompt: "Check the delivery note, and send my receipt to my office.",
    },
    home: { title: "The model reads the note, and mails the customer" },
  },
  crash: {
    chair: { title: "A crash during a refund of 300", prompt: "Please refund order 4813." },
    noCrash: { title: "A refund with no crash" },
  },
  outage: {
    ten: { title: "Ten requests in a row" },
    patient: { title: "The model waits a minute, and asks again" },
  },
};
