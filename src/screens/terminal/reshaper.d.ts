declare module 'arabic-persian-reshaper/PersianShaper.js' {
  export function convertArabic(text: string): string;
}
