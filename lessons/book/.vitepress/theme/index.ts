import "./book.css";

export { default } from "vitepress/theme-without-fonts";
