#nullable disable
using System;
using System.Globalization;

namespace Kbd
{
    /// <summary>An attribute with the type of its values. kbd export code writes one for each of a world's.</summary>
    public sealed class KbdAttribute<T>
    {
        readonly Func<Json, T> read;
        internal readonly Func<T, Json> Write;

        internal KbdAttribute(string name, Func<Json, T> read, Func<T, Json> write) => (Name, this.read, Write) = (name, read, write);

        /// <summary>Its name in the world.</summary>
        public string Name { get; }

        /// <summary>Whether an instance has it.</summary>
        public bool IsOn(Json instance) => !instance["attributes"][Name].IsNull;

        /// <summary>Gives an instance's value, and throws if it has none.</summary>
        public T Of(Json instance) => IsOn(instance) ? read(instance["attributes"][Name]) : throw new ArgumentException($"{instance["id"]} has no {Name}");

        /// <summary>Reads the value or the old value of a changed event.</summary>
        public T Read(Json value) => read(value);
    }

    /// <summary>Makes attributes, for generated code.</summary>
    public static class KbdAttribute
    {
        /// <summary>One whose values are numbers.</summary>
        public static KbdAttribute<double> Number(string name) => new KbdAttribute<double>(name, json => json.Number, value => value);

        /// <summary>One that is true or false.</summary>
        public static KbdAttribute<bool> Bool(string name) => new KbdAttribute<bool>(name, json => json.Bool, value => value);

        /// <summary>One whose states are an enum's members, in order.</summary>
        public static KbdAttribute<T> State<T>(string name, params string[] states) where T : Enum => new KbdAttribute<T>(
            name,
            json => Array.IndexOf(states, json.Text) is var i and >= 0
                ? (T)Enum.ToObject(typeof(T), i)
                : throw new ArgumentException($"{name} has no state {json}; export the world's code again"),
            value => states[Convert.ToInt32(value, CultureInfo.InvariantCulture)]);
    }
}
