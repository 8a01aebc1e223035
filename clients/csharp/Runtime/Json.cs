#nullable disable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Kbd
{
    /// <summary>
    /// A JSON value. <c>new Json { ["type"] = "stop", ["actor"] = "ada" }</c> is an object, and <c>Json.List(1, 2, 3)</c> a list.
    /// What is missing reads as <see cref="Null"/>, whose Text is null, Number 0 and Bool false, and which has no items.
    /// </summary>
    public sealed class Json : IEnumerable<Json>
    {
        const int MaxDepth = 200;

        // null, or a bool, double, string, List<Json> or Dictionary<string, Json>.
        readonly object value;

        /// <summary>JSON's null, and whatever is missing.</summary>
        public static readonly Json Null = new Json(null);

        /// <summary>Makes an empty object.</summary>
        public Json() => value = new Dictionary<string, Json>();
        Json(object value) => this.value = value;

        /// <summary>Makes a list.</summary>
        public static Json List(params Json[] items) => ListOf(items);
        /// <summary>Makes a list of a sequence's items.</summary>
        public static Json ListOf(IEnumerable<Json> items) => new Json(items.Select(item => item ?? Null).ToList());

        /// <summary>Makes a string, or null.</summary>
        public static implicit operator Json(string text) => new Json(text);
        /// <summary>Makes true or false.</summary>
        public static implicit operator Json(bool flag) => new Json(flag);
        /// <summary>Makes a number, which must be finite.</summary>
        public static implicit operator Json(double number) =>
            double.IsNaN(number) || double.IsInfinity(number) ? throw new ArgumentException("JSON has no " + number) : new Json(number);

        /// <summary>Whether this is null or missing.</summary>
        public bool IsNull => value == null;
        /// <summary>The string. Any other kind of value but null throws, as with Number and Bool.</summary>
        public string Text => (string)value;
        /// <summary>The number.</summary>
        public double Number => (double)(value ?? 0.0);
        /// <summary>True or false.</summary>
        public bool Bool => (bool)(value ?? false);
        /// <summary>How many items a list has, or fields an object.</summary>
        public int Count => (value as ICollection)?.Count ?? 0;
        /// <summary>The names of an object's fields.</summary>
        public IEnumerable<string> Keys => (value as Dictionary<string, Json>)?.Keys ?? Enumerable.Empty<string>();

        /// <summary>An item of a list.</summary>
        public Json this[int index] => value is List<Json> items && index >= 0 && index < items.Count ? items[index] : Null;

        /// <summary>A field of an object. Setting it to null leaves it out.</summary>
        public Json this[string name]
        {
            get => value is Dictionary<string, Json> fields && fields.TryGetValue(name, out var field) ? field : Null;
            set
            {
                var fields = this.value as Dictionary<string, Json> ?? throw new InvalidOperationException("only an object has fields");
                if (value == null || value.IsNull) fields.Remove(name);
                else fields[name] = value;
            }
        }

        /// <summary>The items of a list.</summary>
        public IEnumerator<Json> GetEnumerator() => (value as List<Json> ?? Enumerable.Empty<Json>()).GetEnumerator();
        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        /// <summary>The value as JSON, whatever the player's culture.</summary>
        public override string ToString() => Write(new StringBuilder(), 0).ToString();

        StringBuilder Write(StringBuilder to, int depth)
        {
            if (depth > MaxDepth) throw new InvalidOperationException("the value holds itself, or is nested too deep");
            var comma = "";
            switch (value)
            {
                case bool flag: return to.Append(flag ? "true" : "false");
                case double number: return to.Append(number.ToString("R", CultureInfo.InvariantCulture));
                case string text: return Quote(to, text);
                case List<Json> items:
                    to.Append('[');
                    foreach (var item in items) (_, comma) = (item.Write(to.Append(comma), depth + 1), ",");
                    return to.Append(']');
                case Dictionary<string, Json> fields:
                    to.Append('{');
                    foreach (var field in fields) (_, comma) = (field.Value.Write(Quote(to.Append(comma), field.Key).Append(':'), depth + 1), ",");
                    return to.Append('}');
                default: return to.Append("null");
            }
        }

        static StringBuilder Quote(StringBuilder to, string text)
        {
            to.Append('"');
            foreach (var c in text)
            {
                if (c < ' ') to.Append("\\u").Append(((int)c).ToString("x4"));
                else to.Append(c is '"' or '\\' ? "\\" : "").Append(c);
            }
            return to.Append('"');
        }

        /// <summary>Reads JSON nested up to 200 deep, or throws a FormatException.</summary>
        public static Json Parse(string text)
        {
            var reader = new Reader { Text = text };
            var parsed = reader.Value(0);
            return reader.AtEnd() ? parsed : throw reader.Expected("the end");
        }

        sealed class Reader
        {
            public string Text;
            int at;

            public FormatException Expected(string what) => new FormatException($"expected {what} at character {at + 1} of the JSON");

            public bool AtEnd()
            {
                while (at < Text.Length && Text[at] is ' ' or '\t' or '\r' or '\n') at++;
                return at == Text.Length;
            }

            bool Take(string token)
            {
                if (AtEnd() || string.CompareOrdinal(Text, at, token, 0, token.Length) != 0) return false;
                at += token.Length;
                return true;
            }

            // More tells whether a list or an object that has so many items goes on.
            bool More(string end, int count) => !Take(end) && (count == 0 || Take(",") ? true : throw Expected("a comma or " + end));

            public Json Value(int depth)
            {
                if (depth > MaxDepth) throw Expected("less nesting");
                if (Take("\"")) return RestOfString();
                if (Take("true")) return true;
                if (Take("false")) return false;
                if (Take("null")) return Null;
                if (Take("["))
                {
                    var items = new List<Json>();
                    while (More("]", items.Count)) items.Add(Value(depth + 1));
                    return new Json(items);
                }
                if (Take("{"))
                {
                    var fields = new Dictionary<string, Json>();
                    while (More("}", fields.Count))
                    {
                        var name = Take("\"") ? RestOfString() : throw Expected("a name");
                        fields[name] = Take(":") ? Value(depth + 1) : throw Expected("a colon");
                    }
                    return new Json(fields);
                }
                var start = at;
                while (at < Text.Length && "0123456789+-.eE".IndexOf(Text[at]) >= 0) at++;
                var isNumber = double.TryParse(Text.Substring(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture, out var number);
                return isNumber && !double.IsInfinity(number) ? number : throw Expected("a value");
            }

            string RestOfString()
            {
                var text = new StringBuilder();
                for (var c = Next(); c != '"'; c = Next()) text.Append(c == '\\' ? Escaped() : c);
                return text.ToString();
            }

            char Next() => at < Text.Length ? Text[at++] : throw Expected("the end of the string");

            char Escaped()
            {
                var c = Next();
                if ("\"\\/bfnrt".IndexOf(c) is var i and >= 0) return "\"\\/\b\f\n\r\t"[i];
                var digits = c == 'u' ? new string(new[] { Next(), Next(), Next(), Next() }) : "";
                return ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out var code) ? (char)code : throw Expected("an escape");
            }
        }
    }
}
